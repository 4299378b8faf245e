"""Asking a vision model at an OpenAI-compatible endpoint what a card shows. Its replies are untrusted."""

import asyncio
import base64
import json
import re
from dataclasses import dataclass, field
from typing import Any

import httpx

from cards import Card
from cards.described import LANGUAGE, Description
from cards.metadata import KEPT_SIDE, small_jpeg
from judge.errors import BadInputError, DescriberError, own_errors
from judge.language import get_language
from judge.language.text import tidy
from judge.messages import Message

REPLY_BYTES = 256 * 1024
# Browsers give up on a request after five minutes.
CARD_SECONDS = 240
_CONNECT_SECONDS = 10
_WAITS_WHEN_BUSY = (2, 10, 30)
_PATH = "/chat/completions"
# Each heading of the reply: the card's field for it, and the most words kept.
_KINDS = {"things": ("labels", 15), "details": ("details", 28), "themes": ("themes", 17)}
_PROMPT = (
    "This is for a family word game. Use plain English, single words or short names, and name only what is"
    " really there: about 12 main things, 25 small details, and 15 themes (place, activity, season, mood).\n"
    "Describe the picture as JSON with three lists of strings: things, details and themes."
)
_SCHEMA = {
    "type": "object",
    "properties": {
        heading: {"type": "array", "items": {"type": "string"}, "maxItems": most}
        for heading, (_, most) in _KINDS.items()
    },
    "required": list(_KINDS),
    "additionalProperties": False,
}
# These keep a small model to the point, but not every endpoint takes them.
_OPTIONS = {
    "max_tokens": 2048,
    "temperature": 0.2,
    "response_format": {"type": "json_schema", "json_schema": {"name": "card", "schema": _SCHEMA}},
}
_HEADING = re.compile(
    rf"""\b({"|".join(_KINDS)})\b(?: \([\w ]{{1,20}}\))?[*_"' ]{{0,4}}(?::|$)""", re.MULTILINE
)
_THINKING = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)
_BETWEEN_WORDS = re.compile(r"[,;\n\[\]{}]")
_BEFORE_WORD = re.compile(r'^[\W\d_]*(name": ?")?((and|an?|the) )*')
_SHORT_NAME = re.compile(r"(?=.{2,30}$)[^\W\d_]+([ '-][^\W\d_]+){0,2}")
# The statuses with which an endpoint refuses one request, and may take the next.
_NOT_THIS_ONE = (400, 413, 415, 422)


@dataclass(frozen=True)
class Reply:
    """`dropped` counts what was vulgar, no English word or short name, or past the limit."""

    description: Description
    dropped: int


@dataclass(frozen=True)
class Describer:
    """An endpoint. Only its `address` and `model` are ever shown, as the rest of a URL may hold a secret."""

    url: httpx.URL = field(repr=False)
    model: str
    secret: str = field(repr=False)

    @classmethod
    def at(cls, url: str, model: str, secret: str = "") -> "Describer":
        """`url` is the API's base, such as `http://localhost:11434/v1`. Raises `BadInputError`."""
        try:
            base = httpx.URL(url.strip())
        except (httpx.InvalidURL, UnicodeError):
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host or base.userinfo or (base.port or 0) > 65535:
            raise BadInputError(Message("deck.describer_bad_url"))
        if not model.strip() or not model.isprintable():
            raise BadInputError(Message("deck.describer_no_model"))
        if not re.fullmatch(r"[!-~]*", secret.strip()):
            raise BadInputError(Message("deck.describer_bad_secret"))
        path = base.path.rstrip("/").removesuffix(_PATH) or "/v1"
        return cls(base.copy_with(path=path + _PATH), model.strip(), secret.strip())

    @property
    def address(self) -> str:
        return f"{self.url.scheme}://{self.url.netloc.decode()}"

    async def describe(self, card: Card) -> Reply:
        """Raises `BadInputError` if this card got no words, and `DescriberError` if no other would either."""
        picture = base64.b64encode(await asyncio.to_thread(_redrawn, card)).decode()
        parts = [
            {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{picture}"}},
            {"type": "text", "text": _PROMPT},
        ]
        try:
            async with asyncio.timeout(CARD_SECONDS):
                status, content = await self._ask([{"role": "user", "content": parts}])
        except TimeoutError:
            raise self._failure("slow", seconds=CARD_SECONDS) from None
        except httpx.HTTPError:
            # The library's own words may quote what the endpoint sent.
            raise self._failure("unreachable") from None
        if status in _NOT_THIS_ONE:
            raise _no_words("deck.describer_refused", card=card.id, status=status)
        if status != 200:
            faults = {401: "secret", 403: "secret", 404: "not_found", 429: "busy", 503: "busy"}
            raise self._failure(
                "redirect" if 300 <= status < 400 else faults.get(status, "fault"), status=status
            )
        reply = await asyncio.to_thread(read_reply, self._text_in(content))
        if not any(reply.description.values()):
            raise _no_words("deck.describer_no_words", card=card.id)
        return reply

    async def _ask(self, messages: list[dict[str, Any]]) -> tuple[int, bytes]:
        bare: dict[str, object] = {"model": self.model, "messages": messages}
        request = bare | _OPTIONS
        waits = list(_WAITS_WHEN_BUSY)
        async with httpx.AsyncClient(
            headers={"Authorization": f"Bearer {self.secret}"} if self.secret else {},
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            follow_redirects=False,
            # A proxy would see the pictures in plain HTTP, and could not reach a model on this computer.
            trust_env=self.url.scheme == "https",
        ) as http:
            while True:
                status, content = await self._post(http, request)
                if status in (400, 422, 500) and request is not bare:
                    request = bare
                elif status in (429, 503) and waits:
                    await asyncio.sleep(waits.pop(0))
                else:
                    return status, content

    async def _post(self, http: httpx.AsyncClient, request: object) -> tuple[int, bytes]:
        content = b""
        # Uncompressed, so that the bytes counted are the bytes held.
        async with http.stream(
            "POST", self.url, json=request, headers={"Accept-Encoding": "identity"}
        ) as response:
            if response.status_code == 200:
                async for part in response.aiter_raw():
                    content += part
                    if len(content) > REPLY_BYTES:
                        raise self._failure("too_long", kilobytes=REPLY_BYTES // 1024)
        return response.status_code, content

    def _text_in(self, content: bytes) -> str:
        try:
            text = json.loads(content)["choices"][0]["message"].get("content") or ""
            return text if isinstance(text, str) else "".join(part.get("text", "") for part in text)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._failure("other_server") from None

    def _failure(self, fault: str, **values: object) -> DescriberError:
        said = Message(f"deck.describer_{fault}", address=self.address, model=self.model, **values)
        return DescriberError(said)


def read_reply(text: str) -> Reply:
    r"""The words under each heading, be the reply lines, Markdown or JSON, whole or cut short.

    >>> read_reply("Sure!\n**Things:** a cow, Barn, xqzt\nThemes: farming.")
    Reply(description={'labels': ['cow', 'barn'], 'details': [], 'themes': ['farming']}, dropped=1)
    """
    description: dict[str, list[str]] = {kind: [] for kind, _ in _KINDS.values()}
    seen = {""}
    _, *sections = _HEADING.split(_THINKING.sub("", text.lower()))
    for heading, section in zip(sections[::2], sections[1::2], strict=True):
        kind, most = _KINDS[heading]
        for item in _BETWEEN_WORDS.split(section):
            word = _BEFORE_WORD.sub("", " ".join(item.split())).rstrip(" .*_\"'`")
            if word not in seen and len(description[kind]) < most and len(seen) < 500 and _is_fit(word):
                description[kind].append(word)
            seen.add(word)
    return Reply(description, dropped=len(seen) - 1 - sum(map(len, description.values())))


def _redrawn(card: Card) -> bytes:
    with own_errors():
        return small_jpeg(card.image(KEPT_SIDE))


def _is_fit(word: str) -> bool:
    english = get_language(LANGUAGE)
    if not _SHORT_NAME.fullmatch(word) or english.is_vulgar(word):
        return False
    return tidy(word) == word and any(not each.general for each in english.read(word).words)


def _no_words(key: str, **values: object) -> BadInputError:
    return BadInputError(Message(key, **values), code="no_description")
