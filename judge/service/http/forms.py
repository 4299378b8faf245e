"""Uploads: telling a form from a bare file, and reading a form with many files."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile
from typing import IO

from python_multipart import create_form_parser
from python_multipart.multipart import File
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from judge.messages import Message
from judge.service.http import limits
from judge.service.http.problems import Problem

_CHUNK = 256 * 1024


async def refuse_a_form(request: Request) -> None:
    """For a route whose body is the file itself, which would otherwise only say that it cannot read it."""
    if _media_type(request).startswith("multipart/form-data"):
        raise Problem(415, "unsupported_media_type", Message("service.file_as_body"))


async def refuse_json(request: Request) -> None:
    """For a route that takes a form, which would otherwise say that the fields sent are missing."""
    if _media_type(request).startswith("application/json"):
        raise Problem(415, "unsupported_media_type", Message("service.file_in_form"))


@asynccontextmanager
async def files_sent(request: Request, field: bytes) -> AsyncIterator[Iterator[tuple[str, bytes]]]:
    """The names and contents of the files. The body waits on disk, and going through them may block.

    They come one at a time, as Starlette would keep a megabyte of each in memory.
    """
    kind = request.headers.get("content-type", "")
    if not _media_type(request).startswith("multipart/form-data"):
        raise _no_files()
    with TemporaryFile() as body:
        async for chunk in request.stream():
            await run_in_threadpool(body.write, chunk)
        count = await run_in_threadpool(sum, (1 for _ in _files(body, kind, field)))
        if count > limits.DECK_FILES:
            raise Problem(422, "too_many_items", Message("service.too_many_files", limit=limits.DECK_FILES))
        if not count:
            raise _no_files()
        yield map(_read, _files(body, kind, field))


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").lower()


def _files(body: IO[bytes], kind: str, field: bytes) -> Iterator[File]:
    whole: list[File] = []
    body.seek(0)
    try:
        parser = create_form_parser({"Content-Type": kind.encode("latin-1")}, None, whole.append)
        ended: list[bool] = []
        parser.on_end = lambda: ended.append(True)
        count = 0
        while count <= limits.DECK_FILES and (chunk := body.read(_CHUNK)):
            parser.write(chunk)
            wanted = [file for file in whole if file.field_name == field]
            count += len(wanted)
            yield from wanted
            while whole:
                whole.pop().close()
    except ValueError as error:
        raise _not_a_form() from error
    if count <= limits.DECK_FILES and not ended:
        raise _not_a_form()  # Cut short, it would replace the deck with some of its files.


def _read(file: File) -> tuple[str, bytes]:
    file.file_object.seek(0)
    # Enough of a file that is too large to tell that it is.
    return (file.file_name or b"").decode(errors="replace"), file.file_object.read(limits.PICTURE_BYTES + 1)


def _not_a_form() -> Problem:
    return Problem(400, "malformed_request", Message("service.not_a_form"))


def _no_files() -> Problem:
    return Problem(422, "invalid_request", Message("service.no_files"))
