"""Serving the files in `static`, as they are."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from judge.messages import Message
from judge.service.http.problems import Problem

router = APIRouter(include_in_schema=False)

STATIC = Path(__file__).with_name("static")
# Not asked of the system: Windows may call a script plain text, and browsers then refuse it.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "img-src 'self' blob:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # No string can be turned into markup, so players' text stays text.
    "require-trusted-types-for 'script'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class _File:
    content: bytes
    media_type: str
    etag: str


@router.api_route("/", methods=["GET", "HEAD"])
async def read_page(request: Request) -> Response:
    return await read_page_file(request, "index.html")


@router.api_route("/web/{name:path}", methods=["GET", "HEAD"])
async def read_page_file(request: Request, name: str) -> Response:
    file = _files().get(name)
    if file is None:
        raise Problem(404, "not_found", Message("service.no_such_file"))
    headers = {**HEADERS, "ETag": file.etag}
    if file.etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(file.content, headers=headers, media_type=file.media_type)


def play_link(site: str, key: str = "") -> str:
    """The host's way in. A browser keeps what follows # to itself, so the key reaches no log."""
    # Browsers refuse to open the address that stands for every address.
    site = site.rstrip("/").replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    return f"{site}/#key={quote(key, safe='')}" if key else f"{site}/"


@cache
def _files() -> dict[str, _File]:
    """A caller's name is only ever looked up here, never opened."""
    paths = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*")}
    paths["nunito.ttf"] = Path(str(files("fontpkg_nunito") / "files" / "Nunito[wght].ttf"))
    return {name: _read(path) for name, path in paths.items() if path.suffix in _MEDIA_TYPES}


def _read(path: Path) -> _File:
    content = path.read_bytes()
    return _File(content, _MEDIA_TYPES[path.suffix], f'"{hashlib.sha256(content).hexdigest()[:20]}"')
