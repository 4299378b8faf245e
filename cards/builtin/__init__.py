"""The built-in deck: OpenMoji things laid out on this project's own backdrops."""

from functools import cache, partial

from cards.builtin.drawing import draw_scene, fingerprint
from cards.builtin.scene import load_scenes
from cards.deck import Card, Deck

NAME = "default"
CREDIT = (
    "All emojis designed by OpenMoji (openmoji.org), the open-source emoji and icon project. "
    "The cards, which set them in scenes, share their licence: CC BY-SA 4.0."
)


@cache
def builtin_deck() -> Deck:
    cards = tuple(
        Card(
            scene.id,
            NAME,
            fingerprint(scene),
            partial(draw_scene, scene),
            scene.title,
            scene.names,
            number=number,
            labels={"en": scene.subjects},
            themes={"en": scene.themes},
            details={"en": scene.details},
        )
        for number, scene in enumerate(load_scenes(), 1)
    )
    return Deck(NAME, cards, CREDIT)
