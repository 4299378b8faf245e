import base64

import pytest
from PIL import Image

from cards import confined, folder_deck, picture_card
from tests.cards.wording import refused

RED = (255, 0, 0)
BOX = '<rect id="box" width="20" height="10" fill="red"/>'


def svg(body, prolog="", size='viewBox="0 0 20 10"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{prolog}<svg {namespaces} {size}>{body}</svg>".encode()


def embedded(content, kind):
    return f'<image width="20" height="10" href="data:{kind};base64,{base64.b64encode(content).decode()}"/>'


def centre(content):
    return picture_card(content).image(40).getpixel((20, 10))


@pytest.fixture
def red_file(tmp_path):
    Image.new("RGB", (20, 10), RED).save(tmp_path / "red.png")
    return tmp_path / "red.png"


@pytest.mark.parametrize(
    "size", ['viewBox="0 0 20 10"', 'width="20mm" height="10mm"', 'width="2000000" height="1000000"']
)
def test_it_is_drawn_at_the_size_asked_and_keeps_its_shape(size):
    assert picture_card(svg(BOX, size=size)).image(100).size == (100, 50)


def test_a_tall_drawing_fits_too():
    assert picture_card(svg(BOX, size='viewBox="0 0 10 40"')).image(100).size == (25, 100)


def test_what_editors_write_is_read(red_file):
    assert centre(svg(f'<defs>{BOX}</defs><use xlink:href="#box"/>')) == RED
    assert centre(svg(f'<a href="page.html">{BOX}</a>')) == RED
    assert centre(svg(BOX.replace("red", "&ink;"), '<!DOCTYPE svg [<!ENTITY ink "red">]>')) == RED
    assert centre(svg(BOX).decode().encode("utf-16")) == RED
    assert centre(svg(embedded(red_file.read_bytes(), "image/png"))) == RED


@pytest.mark.parametrize("tag", ["image href", "image xlink:href", "use href", "feImage href"])
def test_a_link_to_a_file_is_refused(tag, red_file):
    for link in (red_file, red_file.as_uri(), "red.png"):
        with refused("links to another file"):
            picture_card(svg(f'<{tag}="{link}" width="20" height="10"/>'))


def test_a_file_named_like_a_fragment_is_not_opened(red_file, monkeypatch):
    monkeypatch.chdir(red_file.parent)
    red_file.rename("#red.png")
    assert centre(svg('<image href="#red.png" width="20" height="10"/>')) == (255, 255, 255)


@pytest.mark.parametrize("kind", ["image/svg+xml", "image/png", "text/plain"])
def test_an_embedded_svg_is_refused_whatever_it_claims_to_be(kind):
    with refused("other than a readable bitmap"):
        picture_card(svg(embedded(svg(BOX), kind)))


def test_external_and_nested_entities_are_refused(red_file):
    for entities in (f'<!ENTITY a SYSTEM "{red_file.as_uri()}">', '<!ENTITY b "x"><!ENTITY a "&b;&b;">'):
        with refused("entities"):
            picture_card(svg("<desc>&a;</desc>", f"<!DOCTYPE svg [{entities}]>"))


def test_endless_drawings_are_refused():
    levels = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    for body in ('<g id="g0"/>' + levels, "<g>" * 5000 + "</g>" * 5000, '<g id="a"><use href="#a"/></g>'):
        with refused("too many or too deeply nested"):
            picture_card(svg(body))


def test_a_broken_drawing_is_refused_by_name():
    for content in (svg(BOX)[:-20], svg(BOX, size='width="0" height="0"')):
        with refused("'logo'"):
            picture_card(content, "logo")


def nested_patterns(selector, attribute):
    """Ten shapes that are each filled with ten shapes, nine levels deep."""
    rules = "".join(f"{selector.format(n)}{{fill:url(#p{n})}}" for n in range(10))
    shape = '<rect width="20" height="10" ' + attribute + "/>"
    tile = '<pattern id="p{}" width="1" height="1">{}</pattern>'
    levels = "".join(tile.format(n + 1, shape.format(n) * 10) for n in range(9))
    return svg(f"<style>{rules}</style>{tile.format(0, BOX)}{levels}{shape.format(9)}")


def test_references_through_css_classes_are_counted():
    with refused("too many or too deeply nested"):
        picture_card(nested_patterns(".c{}", 'class="c{}"'))
    paint = '<linearGradient id="g"><stop stop-color="red"/></linearGradient>'
    assert (
        centre(svg(f'<style>.a{{fill:url(#g)}}</style>{paint}<rect class="a" width="20" height="10"/>'))
        == RED
    )


def test_a_drawing_that_escapes_the_count_runs_out_of_time_and_the_next_is_drawn(monkeypatch, tmp_path):
    slow = nested_patterns('[role="r{}"]', 'role="r{}"')
    with monkeypatch.context() as patch:
        patch.setattr(confined, "MAX_SECONDS", 0.2)
        with refused(r"takes over 0\.2 seconds"):
            picture_card(slow)
        for number in range(50):
            (tmp_path / f"{number}.svg").write_bytes(slow)
        with refused(r"too slow to use\. '2\.svg'"):
            folder_deck(tmp_path)
    assert centre(svg(BOX)) == RED


@pytest.mark.parametrize("font", ["sans-serif", "serif", "monospace", "cursive", "No Such Font"])
def test_lettering_is_drawn_whichever_font_it_asks_for(font):
    image = picture_card(svg(f'<text y="8" font-size="9" font-family="{font}">Žľ</text>')).image(100)
    assert image.convert("L").getextrema()[0] < 50
