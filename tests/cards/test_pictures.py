import io
import random
import struct
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageDraw, PngImagePlugin

from cards import CardsError, picture_card, pictures
from tests.cards.wording import refused, worded

# pytest drops the filters with which cards.pictures silences these.
pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")

pillow_heif.register_heif_opener()
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF"]
RED, BLUE = (220, 30, 30), (30, 30, 220)


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def red_and_blue():
    image = Image.new("RGB", (120, 60), RED)
    image.paste(BLUE, (60, 0, 120, 60))
    return image


def noise():
    return Image.frombytes("RGB", (64, 64), random.Random(1).randbytes(64 * 64 * 3))


def seen(content):
    return picture_card(content).image()


def near(colour):
    return pytest.approx(colour, abs=12)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_shows_its_colours(format):
    image = picture_card(saved(red_and_blue(), format)).image(60)
    assert (image.mode, image.size) == ("RGB", (60, 30))
    assert image.getpixel((10, 15)) == near(RED)
    assert image.getpixel((50, 15)) == near(BLUE)


@pytest.mark.parametrize("format", FORMATS)
def test_half_a_picture_is_refused_by_name(format, tmp_path):
    content = saved(noise(), format)
    file = tmp_path / f"half.{format.lower()}"
    file.write_bytes(content[: len(content) // 2])
    with refused(f"'{file.name}' is damaged or cut short"):
        picture_card(file)


@pytest.mark.parametrize("format", FORMATS)
def test_random_damage_gives_a_picture_or_a_clear_error(format):
    rng = random.Random(format)
    for _ in range(25):
        content = bytearray(saved(red_and_blue(), format))
        content[rng.randrange(min(len(content), 200))] = rng.randrange(256)
        try:
            assert picture_card(bytes(content), "broken").image(32).mode == "RGB"
        except CardsError as error:
            assert "'broken'" in worded(error)


def test_half_a_jpeg_filled_up_with_zeros_is_refused():
    content = saved(noise(), "JPEG")
    assert seen(content + bytes(5000)).size == (64, 64)
    with refused("cut short"):
        picture_card(content[: len(content) // 2] + bytes(5000))


def test_a_motion_photo_with_data_after_the_picture_is_whole():
    assert seen(saved(red_and_blue(), "JPEG") + b"video").size == (120, 60)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_exif_orientation_6_is_turned_upright(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = seen(saved(red_and_blue(), format, exif=exif.tobytes()))
    assert image.size == (60, 120)
    assert image.getpixel((30, 10)) == near(RED)
    assert not image.getexif()


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("inks", [["black"], ["white"], ["black", "white"]])
def test_a_drawing_on_transparency_stays_visible(mode, inks):
    drawing = Image.new("RGBA", (100, 100))
    for index, ink in enumerate(inks):
        ImageDraw.Draw(drawing).line((10, 30 + 40 * index, 90, 30 + 40 * index), ink, 5)
    image = seen(saved(drawing.convert(mode), "PNG")).convert("L")
    for index in range(len(inks)):
        assert abs(image.getpixel((50, 30 + 40 * index)) - image.getpixel((2, 2))) > 90


def test_white_inside_an_outline_keeps_the_white_backdrop():
    drawing = Image.new("RGBA", (100, 100))
    ImageDraw.Draw(drawing).ellipse((10, 10, 90, 90), "white", "black", 4)
    assert seen(saved(drawing, "PNG")).getpixel((1, 1)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("mode", "value", "format"), [("I;16", 16384, "PNG"), ("I;16B", 16384, "TIFF"), ("F", 0.25, "TIFF")]
)
def test_deep_grey_is_scaled_not_clipped(mode, value, format):
    assert seen(saved(Image.new(mode, (8, 8), value), format)).getpixel((0, 0)) == (64, 64, 64)


def test_a_cmyk_jpeg_keeps_its_colours():
    assert seen(saved(red_and_blue().convert("CMYK"), "JPEG")).getpixel((10, 10)) == near(RED)


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    assert seen(saved(red_and_blue(), "PNG", icc_profile=swapped)).getpixel((10, 10)) == near(BLUE)
    assert seen(saved(red_and_blue(), "PNG", icc_profile=b"junk")).getpixel((10, 10)) == RED


@pytest.mark.parametrize("side", [9000, 12000, 60000])
def test_too_many_pixels_are_refused_from_the_header(side):
    png = saved(red_and_blue(), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with refused("80 million pixels"):
        picture_card(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def test_what_is_no_picture_is_refused(tmp_path):
    for source, cause in [
        (b"", "empty"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "not a picture"),
        (bytes(51 * 1024 * 1024), "50 MB"),
        (tmp_path, "folder"),
        (tmp_path / "gone.png", "no file"),
    ]:
        with refused(cause):
            picture_card(source)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(options):
    content = saved(noise(), "JPEG", **options)
    assert seen(content[:-2]) == seen(content)


@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}])
@pytest.mark.parametrize("share", [0.4, 0.7, 0.9])
def test_a_jpeg_that_lacks_more_is_not(options, share):
    content = saved(noise(), "JPEG", **options)
    with refused("cut short"):
        picture_card(content[: int(len(content) * share)])


def test_a_200_megapixel_jpeg_is_a_card():
    content = saved(Image.new("L", (16320, 12240), 90), "JPEG")
    image = seen(content)
    assert (image.size, image.getpixel((9, 9))) == ((448, 336), (90, 90, 90))
    with refused("250 million pixels"):
        picture_card(content.replace(struct.pack(">HH", 12240, 16320), struct.pack(">HH", 16320, 16320), 1))


@pytest.mark.parametrize("compressed", [False, True])
def test_a_png_with_megabytes_of_metadata_is_a_card(compressed):
    metadata = PngImagePlugin.PngInfo()
    metadata.add_itxt("XML:com.adobe.xmp", "<history/>" * 500_000, zip=compressed)
    assert seen(saved(red_and_blue(), "PNG", pnginfo=metadata)).getpixel((10, 10)) == RED


def test_large_pictures_are_decoded_one_after_another(monkeypatch):
    monkeypatch.setattr(pictures, "LARGE_PIXELS", 100)
    threads = set()
    monkeypatch.setattr(pictures, "_eight_bit", lambda image: threads.add(threading.get_ident()) or image)
    card = picture_card(saved(red_and_blue(), "PNG"))
    with ThreadPoolExecutor(4) as callers:
        assert {image.size for image in callers.map(card.image, [60] * 40, timeout=60)} == {(60, 30)}
    assert len(threads) == 1
