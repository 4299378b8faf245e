"""Pairs for the built-in cards, made from the keywords of their things as the public scene pairs are."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cards import builtin_deck
from cards.builtin.scene import load_scenes
from evaluation.study import things_in
from judge.evaluation.pairs import Pair

EMOJI_LIST = Path("/usr/share/unicode/emoji/emoji-test.txt")


def deck_pairs(keywords: Sequence[Pair]) -> list[Pair]:
    """Related: a keyword of a thing on the card. Unrelated: one given only for things of other categories."""
    categories, chance = _categories(), random.Random(0)
    by_thing: dict[str, list[Pair]] = defaultdict(list)
    given_for: dict[str, set[str | None]] = defaultdict(set)
    for pair in (pair for pair in keywords if pair.related):
        thing = _plain("".join(chr(int(code, 16)) for code in things_in(pair)[0].split("-")))
        by_thing[thing].append(pair)
        given_for[pair.word.text].add(categories.get(thing))
    pairs: list[Pair] = []
    for scene in load_scenes():
        things = [_plain(thing.sprite) for thing in scene.things]
        shown = {categories.get(thing) for thing in things}
        related = {pair.word.text: pair for thing in things for pair in by_thing[thing]}
        others = {p.word.text: p for p in keywords if not p.related and not given_for[p.word.text] & shown}
        unrelated = chance.sample(list(others.values()), min(len(related), len(others)))
        card = builtin_deck().card(scene.id)
        pairs += [replace(pair, card=card) for pair in (*related.values(), *unrelated)]
    return pairs


def _categories() -> dict[str, str]:
    if not EMOJI_LIST.exists():
        raise SystemExit(f"{EMOJI_LIST} is missing; install Debian's unicode-data.")
    categories, group = {}, ""
    for line in EMOJI_LIST.read_text("utf-8").splitlines():
        if line.startswith("# group:"):
            group = line
        elif line and not line.startswith("#"):
            categories[_plain("".join(chr(int(code, 16)) for code in line.partition(";")[0].split()))] = group
    return categories


def _plain(emoji: str) -> str:
    return emoji.replace("\ufe0f", "")
