"""Picture files without what a camera or an editor noted in them, and turned without being redrawn."""

import io
import re
import zlib
from collections.abc import Iterator

from PIL import ExifTags, Image

from cards.pictures import JPEG_END, JPEG_SCAN, JPEG_START, orientation_of, read_picture

# More than the judge, a screen or a printed card needs.
KEPT_SIDE = 1024
UPRIGHT = 1

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_HEADER_END = 33
# The pixels, and what their colours mean.
_PNG_KEPT = (b"IHDR", b"PLTE", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"IDAT", b"IEND")
_JPEG_COLOURS = re.compile(
    rb"\xff\xe0\x00\x10JFIF\0|\xff\xe2..ICC_PROFILE\0|\xff\xee\x00\x0eAdobe", re.DOTALL
)
_JPEG_NOTES = (*range(0xE0, 0xF0), 0xFE)
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
# EXIF's orientations, each a quarter turn clockwise from the last: plain, and mirrored.
_ORIENTATIONS = ((1, 6, 3, 8), (2, 7, 4, 5))


def bare_file(content: bytes, name: str) -> tuple[bytes, int]:
    """A JPEG or PNG of the picture alone, and the EXIF orientation in which it is to be shown.

    Those two formats keep their very pixels, and so their verdicts. Any other is drawn as a PNG.
    """
    if content.startswith(JPEG_START):
        return b"".join(_jpeg_parts(content)), orientation_of(content, name)
    if content.startswith(_PNG_START):
        return b"".join(_png_parts(content)), orientation_of(content, name)
    file = io.BytesIO()
    read_picture(content, name, KEPT_SIDE).save(file, "PNG")
    return file.getvalue(), UPRIGHT


def small_jpeg(picture: Image.Image) -> bytes:
    """Earlier releases knew a browser's card by these bytes, so the settings stay as they are."""
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()


def oriented(bare: bytes, orientation: int, turns: int) -> bytes:
    """What `bare_file` gave, as a file that any viewer shows after so many quarter turns clockwise."""
    cycle = next(cycle for cycle in _ORIENTATIONS if orientation in cycle)
    shown = cycle[(cycle.index(orientation) + turns) % 4]
    if shown == UPRIGHT:
        return bare
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = shown
    block = exif.tobytes()
    if bare.startswith(JPEG_START):
        return JPEG_START + b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block + bare[2:]
    data = block.removeprefix(b"Exif\0\0")
    chunk = len(data).to_bytes(4) + b"eXIf" + data + zlib.crc32(b"eXIf" + data).to_bytes(4)
    return bare[:_PNG_HEADER_END] + chunk + bare[_PNG_HEADER_END:]


def _jpeg_parts(jpeg: bytes) -> Iterator[bytes]:
    """What follows the picture is left out too: phones put a second picture or a film there."""
    yield JPEG_START
    found = _JPEG_MARKER.search(jpeg, len(JPEG_START))
    while found and found[0] != JPEG_END:
        start = found.start()
        end = found.end() + int.from_bytes(jpeg[start + 2 : start + 4])
        following = _JPEG_MARKER.search(jpeg, end)
        if found[0] == JPEG_SCAN:
            end = following.start() if following else len(jpeg)
        if found[0][1] not in _JPEG_NOTES or _JPEG_COLOURS.match(jpeg, start):
            yield jpeg[start:end]
        found = following
    yield JPEG_END


def _png_parts(png: bytes) -> Iterator[bytes]:
    yield _PNG_START
    start = len(_PNG_START)
    kind = b""
    while start < len(png) and kind != b"IEND":
        kind = png[start + 4 : start + 8]
        end = start + int.from_bytes(png[start : start + 4]) + 12
        if kind in _PNG_KEPT:
            yield png[start:end]
        start = end
