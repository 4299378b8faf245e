"""Reading a picture file as a person sees it, whatever the camera or editor did to it."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PIL import Image, ImageChops, ImageCms, ImageFilter, ImageOps, UnidentifiedImageError

from cards.errors import CardsError
from cards.svg import draw_svg, looks_like_svg

MAX_PIXELS = 80_000_000
# Pillow knows many more, and reads some of them by running other programs.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"RIFF", b"GIF8", b"BM", b"II*\0", b"MM\0*")
WHITE, GREY, SLATE = (255, 255, 255), (150, 156, 164), (52, 58, 70)

# Pillow warns of huge pictures, which are refused here, and of damaged metadata, which is harmless.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")


def read_picture(content: bytes, name: str, side: int) -> Image.Image:
    """The picture upright, in sRGB, opaque and at most `side` pixels long."""
    if looks_like_svg(content):
        return _on_backdrop(draw_svg(content, name, side))
    with _opened(content, name) as image:
        # A JPEG decodes far faster at a fraction of its size.
        image.draft(None, (side * 2, side * 2))
        image.load()
        profile = image.info.get("icc_profile")
        with suppress(Exception):  # Damaged EXIF fails in many ways, and viewers then show the pixels.
            ImageOps.exif_transpose(image, in_place=True)
        small = _eight_bit(image)
        small.thumbnail((side, side), Image.Resampling.LANCZOS)
        seen = _on_backdrop(_in_srgb(small, profile))
    seen.info = {}
    return seen


def check_picture(content: bytes, name: str) -> None:
    """Refuse a broken picture, without decoding a photograph whose structure shows that it is whole."""
    if not looks_like_svg(content):
        with _opened(content, name) as image:
            if image.format == "PNG" and content[-8:-4] == b"IEND":
                image.verify()
                return
            if image.format in ("JPEG", "MPO") and content.endswith(b"\xff\xd9"):
                return
            if image.format == "HEIF" and _boxes_are_whole(content):
                return
    read_picture(content, name, 32)


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Image.Image]:
    too_big = CardsError("too_many_pixels", name=name, most=MAX_PIXELS // 1_000_000)
    damaged = CardsError("picture_damaged", name=name)
    is_heif = content[4:8] == b"ftyp" and content[8:12] in HEIF_BRANDS
    if is_heif:
        import pillow_heif

        pillow_heif.register_heif_opener()
    try:
        image = Image.open(io.BytesIO(content), formats=("HEIF",) if is_heif else FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_big
        if image.format == "JPEG" and _ends_in_a_hole(content):
            raise damaged
        yield image
    except CardsError:
        raise
    except Image.DecompressionBombError:
        raise too_big from None
    except UnidentifiedImageError:
        if is_heif or content.startswith(SIGNATURES):
            raise damaged from None
        raise CardsError("not_a_picture", name=name) from None
    except Exception as error:  # Decoders report bad data with a dozen unrelated exception types.
        raise damaged from error


def _ends_in_a_hole(jpeg: bytes) -> bool:
    """An interrupted copy can leave zeros where the last scan should end, and those decode as grey."""
    return jpeg.endswith(bytes(256)) and jpeg.rfind(b"\xff\xd9") < jpeg.rfind(b"\xff\xda")


def _boxes_are_whole(content: bytes) -> bool:
    """A HEIF file is a row of boxes, each starting with its length."""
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
        return image.convert("RGBA")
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
