"""What large uploads add to a service's peak memory. Each row has a fresh service with its model loaded."""

import io
import json
import random
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from PIL import Image

from bench.processes import megabytes, serving

MEGABYTE = 1024 * 1024
QUESTION = {"word": "cow", "language": "en"}


def png(shade: int, size: tuple[int, int] = (64, 64), padding: int = 0) -> bytes:
    file = io.BytesIO()
    Image.new("RGBA", size, (shade % 256, shade // 256, 0, 200)).save(file, "PNG", compress_level=1)
    return file.getvalue() + random.randbytes(padding)


def judge_picture(http: httpx.Client, content: bytes) -> None:
    http.post("/v1/judge/picture", data=QUESTION, files={"picture": content}).raise_for_status()


def huge_pictures(http: httpx.Client) -> None:
    """Five PNGs of 79 megapixels at once"""
    pictures = [png(shade, (8900, 8900)) for shade in range(1, 6)]
    with ThreadPoolExecutor(len(pictures)) as pool:
        list(pool.map(lambda content: judge_picture(http, content), pictures))


def heavy_pictures(http: httpx.Client) -> None:
    """Ten pictures of 42 MB, one after another"""
    for shade in range(1, 11):
        judge_picture(http, png(shade, padding=42 * MEGABYTE))


def large_deck(http: httpx.Client) -> None:
    """A deck of 600 files, 480 MB in all"""
    files = [("files", (f"{shade}.png", png(shade, padding=MEGABYTE * 8 // 10))) for shade in range(600)]
    http.put("/v1/decks/large", files=files).raise_for_status()


def many_rulings(http: httpx.Client) -> None:
    """An import of rulings, 15 MB"""
    ruling = {"language": "en", "lemma": "cow", "accept": True, "deck": "default", "card": "farmyard"}
    rulings = [{"fingerprint": f"{number:032x}", **ruling} for number in range(108_000)]
    export = json.dumps({"format": "wordjudge-rulings", "version": 1, "rulings": rulings})
    headers = {"Content-Type": "application/json"}
    http.post("/v1/rulings/import", content=export, headers=headers).raise_for_status()


def added_megabytes(upload: Callable[[httpx.Client], None]) -> float:
    with (
        serving([sys.executable, "-m", "cli", "serve", "--port"]) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=300, trust_env=False) as http,
    ):
        judge_picture(http, png(0))
        Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # Linux then forgets the peak so far.
        before = megabytes(server.pid)
        upload(http)
        return megabytes(server.pid, "VmHWM") - before


def main() -> None:
    print("| Upload | Added to the peak |\n|---|---|")
    for upload in (huge_pictures, heavy_pictures, large_deck, many_rulings):
        if upload.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"| {upload.__doc__} | {added_megabytes(upload):.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
