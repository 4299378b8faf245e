"""Reading a picture file as a person sees it, whatever the camera or editor did to it."""

import io
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from math import ceil

from PIL import (
    ExifTags,
    Image,
    ImageChops,
    ImageCms,
    ImageFilter,
    ImageOps,
    JpegImagePlugin,
    PngImagePlugin,
    UnidentifiedImageError,
)

from cards.errors import CardsError
from cards.svg import draw_svg, looks_like_svg

MAX_PIXELS = 80_000_000
MAX_JPEG_PIXELS = 250_000_000
LARGE_PIXELS = 16_000_000
# Pillow knows many more, and reads some of them by running other programs.
FORMATS = ("PNG", "WEBP", "GIF", "BMP", "TIFF")
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
JPEGS = ("JPEG", "MPO")
JPEG_START = b"\xff\xd8"
JPEG_SCAN = b"\xff\xda"
JPEG_END = b"\xff\xd9"
SIGNATURES = (b"\x89PNG", b"RIFF", b"GIF8", b"BM", b"II*\0", b"MM\0*")
WHITE, GREY, SLATE = (255, 255, 255), (150, 156, 164), (52, 58, 70)

# Pillow warns of huge pictures, which are refused here, and of damaged metadata, which is harmless.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")
# Editors keep their history and colour profiles in a PNG, and Pillow's limit for one such chunk is 1 MB.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY

# A large picture takes up to a gigabyte. A lock would not do: each thread keeps the memory that it has used.
_one_at_a_time = ThreadPoolExecutor(1, "large-pictures")


def read_picture(content: bytes, name: str, side: int, *, roughly: bool = False) -> Image.Image:
    """The picture upright, in sRGB, opaque and at most `side` pixels long.

    `roughly` is several times quicker for a large photograph, which may then be up to twice as long.
    """
    if looks_like_svg(content):
        return _on_backdrop(draw_svg(content, name, side))
    with _opened(content, name) as image:
        lacks_end = image.format in JPEGS and _lacks_end_marker(content)
        is_large = image.width * image.height > LARGE_PIXELS
        if image.format in JPEGS and not image.info.get("progressive"):
            is_large = is_large and side > 1024
    work = partial(_decoded_without_end if lacks_end else _decoded, content, name, side, roughly)
    return _one_at_a_time.submit(work).result() if is_large else work()


def check_picture(content: bytes, name: str) -> None:
    """Refuse a broken picture, without decoding a photograph whose structure shows that it is whole."""
    if not looks_like_svg(content):
        with _opened(content, name) as image:
            if image.format == "PNG" and content[-8:-4] == b"IEND":
                image.verify()
                return
            if image.format in JPEGS and content.endswith(JPEG_END):
                return
            if image.format in ("HEIF", "AVIF") and _boxes_are_whole(content):
                return
    read_picture(content, name, 32)


def format_of(content: bytes) -> str:
    """Pillow's name for it, such as WEBP. Not for an SVG."""
    with _opened(content, "picture") as image:
        return image.format or ""


def orientation_of(content: bytes, name: str) -> int:
    """How `read_picture` turns or mirrors it, as EXIF numbers that."""

    def read() -> int:
        with _opened(content, name) as image, suppress(Exception):  # As in `_decoded`.
            found = image.getexif().get(ExifTags.Base.Orientation, 1)
            return int(found) if found in range(1, 9) else 1
        return 1

    # A PNG is decoded for it, as the note may come after the pixels.
    return read() if content.startswith(JPEG_START) else _one_at_a_time.submit(read).result()


def _decoded(content: bytes, name: str, side: int, roughly: bool) -> Image.Image:
    with _opened(content, name) as image:
        # A JPEG decodes far faster, and in far less memory, at a fraction of its size.
        if roughly or image.width * image.height > MAX_PIXELS:
            scale = side / max(image.size)
            image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
        else:
            image.draft(None, (side * 2, side * 2))
        image.load()
        profile = image.info.get("icc_profile")
        with suppress(Exception):  # Damaged EXIF fails in many ways, and viewers then show the pixels.
            ImageOps.exif_transpose(image, in_place=True)
        small = _eight_bit(image)
        if not roughly:
            small.thumbnail((side, side), Image.Resampling.LANCZOS)
        elif max(small.size) >= 2 * side:
            small = small.reduce(max(small.size) // side)
        seen = _on_backdrop(_in_srgb(small, profile))
    seen.info = {}
    return seen


def _decoded_without_end(jpeg: bytes, name: str, side: int, roughly: bool) -> Image.Image:
    """A decoder that has the whole picture ignores what comes next; one that wants more draws it."""
    seen = _decoded(jpeg + JPEG_END, name, side, roughly)
    if seen != _decoded(jpeg + bytes(range(1, 255)) * 16 + JPEG_END, name, side, roughly):
        raise CardsError("picture_damaged", name=name)
    return seen


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Image.Image]:
    is_jpeg = content.startswith(JPEG_START)
    most = MAX_JPEG_PIXELS if is_jpeg else MAX_PIXELS
    too_big = CardsError("too_many_pixels", name=name, most=most // 1_000_000)
    damaged = CardsError("picture_damaged", name=name)
    boxed = _boxed_format(content)
    try:
        file = io.BytesIO(content)
        # `Image.open` would refuse a large JPEG, not knowing that it is to be decoded small.
        image = JpegImagePlugin.jpeg_factory(file) if is_jpeg else Image.open(file, formats=boxed or FORMATS)
        if image.width * image.height > most:
            raise too_big
        # An interrupted copy can leave zeros where the last scan should end, and those decode as grey.
        if is_jpeg and content.endswith(bytes(256)) and _lacks_end_marker(content):
            raise damaged
        yield image
    except CardsError:
        raise
    except Image.DecompressionBombError:
        raise too_big from None
    except UnidentifiedImageError:
        if boxed or content.startswith(SIGNATURES):
            raise damaged from None
        raise CardsError("not_a_picture", name=name) from None
    except Exception as error:  # Decoders report bad data with a dozen unrelated exception types.
        raise damaged from error


def _boxed_format(content: bytes) -> tuple[str, ...]:
    """AVIF and HEIF start with a box that lists their brands."""
    if content[4:8] != b"ftyp":
        return ()
    if re.search(b"avi[fs]", content[8 : min(int.from_bytes(content[:4]), 256)]):
        return ("AVIF",)
    if content[8:12] not in HEIF_BRANDS:
        return ()
    import pillow_heif

    pillow_heif.register_heif_opener()
    return ("HEIF",)


def _lacks_end_marker(jpeg: bytes) -> bool:
    return jpeg.rfind(JPEG_END) < jpeg.rfind(JPEG_SCAN)


def _boxes_are_whole(content: bytes) -> bool:
    """A HEIF or AVIF file is a row of boxes, each starting with its length."""
    position, kinds = 0, set()
    while position < len(content):
        length = int.from_bytes(content[position : position + 4])
        if length == 1:
            length = int.from_bytes(content[position + 8 : position + 16])
        if length < 8:
            return False
        kinds.add(content[position + 4 : position + 8])
        position += length
    return position == len(content) and b"mdat" in kinds


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _deep_grey(image)
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _deep_grey(image: Image.Image) -> Image.Image:
    """Scale 16-bit or floating-point grey, which Pillow's own conversion would clip to white."""
    import numpy as np

    values = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0)
    peak = float(values.max())
    ranges = (65535.0,) if image.mode.startswith("I;16") else (1.0, 255.0, 65535.0)
    white = next((top for top in ranges if peak <= top), peak)
    grey = Image.fromarray((values * (255 / white)).clip(0, 255).round().astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
        return grey.convert("RGBA")
    return grey


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        # Viewers too ignore a profile that is damaged or made for other channels.
        with suppress(ImageCms.PyCMSError, OSError):
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            converted = ImageCms.profileToProfile(
                image, source, ImageCms.createProfile("sRGB"), outputMode=mode
            )
            if converted is not None:
                return converted
    return image.convert(mode)


def _on_backdrop(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image.convert("RGB")
    backdrop = Image.new("RGB", image.size, _backdrop_colour(image))
    backdrop.paste(image, mask=image)
    return backdrop


def _backdrop_colour(image: Image.Image) -> tuple[int, int, int]:
    """White, unless the drawing's rim is white and would vanish in it."""
    alpha = image.getchannel("A")
    ink = alpha.point(lambda value: 255 * (value > 48))
    rim = ImageChops.subtract(ink, alpha.filter(ImageFilter.MinFilter(3)).point(lambda v: 255 * (v > 200)))
    tones = image.convert("L").histogram(rim)
    noticeable = sum(tones) / 10
    if sum(tones[230:]) <= noticeable:
        return WHITE
    return GREY if sum(tones[:100]) > noticeable else SLATE
