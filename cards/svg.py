"""Drawing a stranger's SVG. The renderer opens any file that one names, so it gets a checked copy."""

import base64
import io
import re
from contextlib import suppress
from importlib.resources import files
from xml.etree import ElementTree
from xml.parsers import expat

import resvg_py
from PIL import Image

from cards import confined
from cards.errors import CardsError
from cards.files import MEGABYTE

MAX_BYTES = 10 * MEGABYTE
# Counting each reuse of a shape: ten groups that each repeat the last ten times are a billion shapes.
MAX_SHAPES = 200_000
MAX_DEPTH = 100
MAX_EMBEDDED_PIXELS = 40_000_000
# A filter step works on a whole layer of pixels, so it counts as many shapes.
FILTER_COST = 500
NAMESPACE = "http://www.w3.org/2000/svg"
EMBEDDED_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
LOCAL_URL = re.compile(r"""url\(\s*['"]?#([^'")\s]+)""")
FONTS = ("Arial", "Helvetica", "DejaVu Sans", "Liberation Sans", "Noto Sans")
# For lettering whose font is not on this computer. The renderer's last resort is its serif family.
OWN_FONT = "Source Sans Pro"
OWN_FONT_STYLES = ("Regular", "Bold", "It", "BoldIt")

Element = ElementTree.Element


def looks_like_svg(content: bytes) -> bool:
    # Dropping zero bytes reads the markup of UTF-16 too.
    start = content[:16384].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith(b"<") and re.search(rb"<(\w+:)?svg\b", start) is not None


def draw_svg(content: bytes, name: str, side: int) -> Image.Image:
    if len(content) > MAX_BYTES:
        raise CardsError("svg_too_big", name=name, most=MAX_BYTES // MEGABYTE)
    try:
        png = confined.call(_render, content, name, side)
    except TimeoutError:
        raise CardsError("too_slow", name=name, seconds=confined.MAX_SECONDS) from None
    except ChildProcessError:
        raise CardsError("svg_undrawable", name=name) from None
    return Image.open(io.BytesIO(png)).convert("RGBA")


def _render(content: bytes, name: str, side: int) -> bytes:
    root = _parse(content, name)
    _keep_inside(root, name)
    _limit_work(root, name)
    root.set("xmlns", NAMESPACE)
    has_text = root.find(".//text") is not None
    if has_text:
        root.attrib.setdefault("font-family", ", ".join(FONTS))
    folder = files("font_source_sans_pro") / "files"
    try:
        png: bytes = resvg_py.svg_to_bytes(
            svg_string=ElementTree.tostring(root, "unicode"),
            width=side,
            height=side,
            dpi=96,
            skip_system_fonts=not has_text,
            font_files=[str(folder / f"SourceSansPro-{style}.ttf") for style in OWN_FONT_STYLES if has_text],
            serif_family=OWN_FONT,
            sans_serif_family=OWN_FONT,
        )
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the renderer is no Exception.
        raise CardsError("svg_undrawable", name=name) from None
    return png


def _parse(content: bytes, name: str) -> Element:
    def check_entity(_name: str, is_parameter: bool, value: str | None, *_origin: str | None) -> None:
        # Illustrator names its namespaces with short, plain entities.
        if is_parameter or value is None or "&" in value or len(value) > 200:
            raise CardsError("svg_entities", name=name)

    scanner = expat.ParserCreate()
    scanner.EntityDeclHandler = check_entity
    try:
        scanner.Parse(content, True)
        root = ElementTree.fromstring(content)
    except (expat.ExpatError, ElementTree.ParseError, ValueError, LookupError):
        raise CardsError("picture_damaged", name=name) from None
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{NAMESPACE}}}")
    if root.tag != "svg":
        raise CardsError("svg_in_page", name=name)
    return root


def _keep_inside(root: Element, name: str) -> None:
    """Leave only links to the drawing's own shapes, and embedded bitmaps."""
    pixels = 0
    for element in root.iter():
        links = [element.attrib.pop(key) for key in list(element.attrib) if key.rpartition("}")[2] == "href"]
        if not links or element.tag == "a" or element.tag.startswith("{"):
            continue
        link = links[0].strip()
        if link.startswith("data:"):
            link, size = _embedded_bitmap(link, name)
            pixels += size
        elif link and not link.startswith("#"):
            raise CardsError("svg_links", name=name)
        elif element.tag in ("image", "feImage"):
            continue  # On these, the renderer would try even "#name" as a path.
        element.set("href", link)
    if pixels > MAX_EMBEDDED_PIXELS:
        raise CardsError("svg_embeds_too_much", name=name, most=MAX_EMBEDDED_PIXELS)


def _embedded_bitmap(link: str, name: str) -> tuple[str, int]:
    """The link written afresh with its true type, so that it cannot hold another SVG, and its pixels."""
    with suppress(OSError, ValueError, Image.DecompressionBombError):
        content = base64.b64decode(link.partition(",")[2])
        image = Image.open(io.BytesIO(content), formats=EMBEDDED_FORMATS)
        kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        return f"data:image/{kind};base64,{base64.b64encode(content).decode()}", image.width * image.height
    raise CardsError("svg_embeds_other", name=name)


def _links_by_class(root: Element) -> dict[str, set[str]]:
    """The ids that each CSS class refers to. Other selectors are left to the time limit."""
    links: dict[str, set[str]] = {}
    for style in root.iter("style"):
        for rule in "".join(style.itertext()).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            ids = LOCAL_URL.findall(declarations)
            for selector in selectors.split(",") if ids else ():
                if plain := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                    links.setdefault(plain[1], set()).update(ids)
    return links


def _limit_work(root: Element, name: str) -> None:
    too_complex = CardsError("svg_too_complex", name=name)
    by_id: dict[str, list[Element]] = {}
    for element in root.iter():
        if "id" in element.attrib:
            by_id.setdefault(element.attrib["id"], []).append(element)
    by_class = _links_by_class(root)
    measured: dict[Element, tuple[int, int]] = {}

    def measure(element: Element, depth: int) -> tuple[int, int]:
        """The shapes and the levels under an element, following its references."""
        if element not in measured and depth <= MAX_DEPTH:
            ids = [element.get("href", "")[1:], *LOCAL_URL.findall(" ".join(element.attrib.values()))]
            ids += (id for kind in element.get("class", "").split() for id in by_class.get(kind, ()))
            parts = [*element, *(target for id in ids for target in by_id.get(id, ()))]
            sizes = [measure(part, depth + 1) for part in parts]
            own = FILTER_COST if element.tag.startswith("fe") else element.tag != "stop"
            measured[element] = own + sum(s for s, _ in sizes), 1 + max((d for _, d in sizes), default=0)
        if depth > MAX_DEPTH or measured[element][0] > MAX_SHAPES or measured[element][1] > MAX_DEPTH:
            raise too_complex
        return measured[element]

    measure(root, 0)
