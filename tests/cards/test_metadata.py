import io

import pytest
from PIL import Image, ImageCms, PngImagePlugin

from cards.metadata import bare_file, oriented
from cards.pictures import read_picture

PLACE = "Main Street 7"


def photograph(kind="JPEG", orientation=1, mode="RGB", **options):
    """No two of its turns or mirrorings look alike."""
    image = Image.merge("RGB", [Image.linear_gradient("L").rotate(angle) for angle in (0, 90, 20)])
    exif = Image.Exif()
    exif[0x010E] = PLACE
    exif[0x0112] = orientation
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", PLACE)
    extras = {"JPEG": {"comment": PLACE, "xmp": PLACE.encode()}, "PNG": {"pnginfo": notes}}.get(kind, {})
    image.resize((60, 40)).convert(mode).save(file := io.BytesIO(), kind, exif=exif, **extras, **options)
    return file.getvalue()


def seen(content):
    return read_picture(content, "x", 100)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_bare_file_keeps_the_pixels_and_turns_clockwise(kind, orientation):
    sent = photograph(kind, orientation)
    bare, upright = bare_file(sent, "x")
    assert PLACE.encode() in sent
    assert PLACE.encode() not in bare
    assert not Image.open(io.BytesIO(bare)).getexif()
    for turns in range(4):
        assert seen(oriented(bare, upright, turns)) == seen(sent).rotate(-90 * turns, expand=True)


@pytest.mark.parametrize(
    "options",
    [
        {"progressive": True},
        {"restart_marker_rows": 1},
        {"mode": "CMYK"},
        {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()},
        {"kind": "PNG", "mode": "P", "transparency": 3},
    ],
    ids=lambda options: next(iter(options)),
)
def test_what_follows_the_picture_goes_and_what_colours_it_stays(options):
    sent = photograph(**options) + photograph()
    bare, _ = bare_file(sent, "x")
    assert PLACE.encode() not in bare
    assert seen(bare) == seen(sent)
    assert (b"ICC_PROFILE" in bare) == ("icc_profile" in options)
    assert bare_file(bare, "x") == (bare, 1)
