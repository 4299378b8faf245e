"""OpenAI-compatible endpoints on loopback: one that plays any reply or fault, and one with a real model."""

import base64
import io
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

SMALL_MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
WORDS = "Things: violin, pram\nDetails: ladder, envelope\nThemes: winter, nostalgia"


def completion(text):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode()


def picture_in(request):
    url = request["messages"][0]["content"][0]["image_url"]["url"]
    return base64.b64decode(url.removeprefix("data:image/jpeg;base64,"))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(self)
        reply = self.server.replies.pop(0) if self.server.replies else self.server.usual
        with suppress(ConnectionError):
            reply = reply(self) if callable(reply) else reply
            if isinstance(reply, int):
                self.answer(reply, completion(f"Wrong key: {self.headers['Authorization']}"))
            elif reply is not None:
                self.answer(200, completion(reply) if isinstance(reply, str) else reply)

    def answer(self, status, content, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def endpoint(usual=WORDS, port=0):
    """It gives its `replies` in turn, and then the usual one, and keeps each request in `asked`.

    A reply is the model's text, a raw body, a status, None to hang up, or a function of the request.
    """
    with ThreadingHTTPServer(("127.0.0.1", port), _Handler) as server:
        server.usual, server.replies, server.asked = usual, [], []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def small_model(most_tokens):
    """A reply that the real model writes."""
    from transformers import AutoModelForImageTextToText, Idefics3Processor

    # The model's own processor adds only video to this one, and needs another package for that.
    processor = Idefics3Processor.from_pretrained(SMALL_MODEL, do_image_splitting=False)
    model = AutoModelForImageTextToText.from_pretrained(SMALL_MODEL, dtype="float32")

    def reply(request):
        picture = {"type": "image", "image": Image.open(io.BytesIO(picture_in(request.body)))}
        chat = [{"role": "user", "content": [picture, request.body["messages"][0]["content"][1]]}]
        inputs = processor.apply_chat_template(
            chat, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        )
        tokens = model.generate(**inputs, do_sample=False, max_new_tokens=most_tokens)
        return processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    return reply
