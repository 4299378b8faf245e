"""Pairs that are made from the labelled files, for what no file covers."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wordfreq import top_n_list

from cards import builtin_deck
from cards.builtin.scene import load_scenes
from cards.deck import MAX_SHOWN, SHOWN
from judge.evaluation.pairs import Pair, pair_of
from judge.language import LANGUAGES, get_language

EMOJI_LIST = Path("/usr/share/unicode/emoji/emoji-test.txt")
DESCRIPTIONS = Path(__file__).parent / "descriptions.csv"
COMMON_WORDS = 3000
_FALSE_PHRASES = 500


def from_files(files: Mapping[str, list[Pair]]) -> dict[str, list[Pair]]:
    varied = [*files["scenes-en"], *files["card-words"], *files["photos-en"], *files["drawn-things"]]
    return {
        "guesses": list(_guesses(varied, slice(0, COMMON_WORDS, 4), seed=1)),
        "rare guesses": list(_guesses(varied, slice(9_000, 59_000, 60), seed=5)),
        **_described(files),
        "misplaced words": list(_misplaced(files["pointed-things"])),
        "other cards' words": list(_other_cards_words(files["card-words"])),
        "own names": list(_own_names(files["keywords-en"])),
        "false phrases": list(_false_phrases(files["imagination"], files["unrelated"], files["card-words"])),
        **{f"built-in deck, {code}": list(_deck_keywords(files[f"keywords-{code}"])) for code in LANGUAGES},
    }


def things_in(pair: Pair) -> tuple[str, ...]:
    """The code points of the emoji that a picture is made of."""
    return tuple(Path(pair.cells.get("picture", "")).stem.removeprefix("sprite-").split("+"))


def _guesses(pictures: Sequence[Pair], ranks: slice, seed: int) -> Iterator[Pair]:
    """Words of these ranks in frequency, put to pictures at random, and presumed unrelated.

    People's keywords are never as vague as the common ones, and nearly every rare word in the files is fair.
    """
    chance = random.Random(seed)
    for code in LANGUAGES:
        for text in top_n_list(code, ranks.stop)[ranks]:
            words = get_language(code).read(text, exact=True).words if text.isalpha() else ()
            if words and not words[0].general:
                yield _put(text, code, chance.choice(pictures), related=False)


def _described(files: Mapping[str, list[Pair]]) -> dict[str, list[Pair]]:
    """The paintings' pairs again, with a card's full description, and with three labels only."""
    with DESCRIPTIONS.open(encoding="utf-8", newline="") as rows:
        words = {row.pop("picture"): row for row in csv.DictReader(rows)}

    def with_words(pair: Pair, most: Mapping[str, int]) -> Pair:
        lists = {kind: words[pair.cells["picture"]][kind].split(";")[:count] for kind, count in most.items()}
        return replace(pair, card=pair.card.with_words("en", {k: tuple(v) for k, v in lists.items()}))

    amounts = {"described": dict.fromkeys(SHOWN, MAX_SHOWN), "labelled": {"labels": 3}}
    return {
        f"{how} {name}": [with_words(pair, most) for pair in files[name]]
        for how, most in amounts.items()
        for name in ("drawn-things", "pointed-things", "clues-en")
    }


def _misplaced(pointed: Sequence[Pair]) -> Iterator[Pair]:
    """Other paintings' things at a bluffer's spots. Else no bluff would be a part, such as `sleeve`."""
    chance = random.Random(6)
    drawn = [pair for pair in pointed if pair.related]
    shown = {(pair.card, pair.word.lemma) for pair in drawn}
    for spot in (pair for pair in pointed if not pair.related):
        other = chance.choice(drawn)
        if (spot.card, other.word.lemma) not in shown:
            yield _put(other.word.text, other.language, spot, related=False)


def _other_cards_words(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Fair words put to a card far away in the deck. Else every word that is no plain noun would be fair."""
    chance = random.Random(2)
    cards = builtin_deck().cards
    for pair in [pair for pair in pairs if pair.related][::2]:
        other = cards[(cards.index(pair.card) + chance.randrange(30, len(cards) - 30)) % len(cards)]
        yield replace(pair, card=other, related=False)


def _own_names(keywords: Sequence[Pair]) -> Iterator[Pair]:
    """Each emoji with its Unicode name, if that has one or two words, and with another's."""
    chance = random.Random(3)
    names = {emoji: name for emoji, _, name in _emoji() if len(name.split()) <= 2}
    pictures = {_emoji_of(pair): pair for pair in keywords}
    named = [(pair, names[emoji]) for emoji, pair in pictures.items() if emoji in names]
    for pair, name in named:
        yield _put(name, "en", pair, related=True)
        yield _put(chance.choice([other for _, other in named if other != name]), "en", pair, related=False)


def _false_phrases(*files: Sequence[Pair]) -> Iterator[Pair]:
    """An unrelated word before a fitting one, as a player would try to get a letter (D7); or after it."""
    chance = random.Random(4)
    words: dict[tuple[str, str, bool], list[Pair]] = defaultdict(list)
    for pair in (pair for pairs in files for pair in pairs if len(pair.word.parts) == 1):
        words[pair.card.fingerprint, pair.language, pair.related].append(pair)
    tables = sorted({key[:2] for key in words if (*key[:2], not key[2]) in words})
    for number in range(_FALSE_PHRASES):
        table = chance.choice(tables)
        wrong, right = (chance.choice(words[*table, related]) for related in (False, True))
        first, second = (wrong, right) if number % 4 else (right, wrong)
        yield _put(f"{first.word.text} {second.word.text}", right.language, right, related=False)


def _deck_keywords(keywords: Sequence[Pair]) -> Iterator[Pair]:
    """Related: a keyword of a thing on the card. Unrelated: one given only for things of other categories."""
    chance = random.Random(0)
    categories = {emoji: category for emoji, category, _ in _emoji()}
    by_thing: dict[str, list[Pair]] = defaultdict(list)
    given_for: dict[str, set[str | None]] = defaultdict(set)
    for pair in (pair for pair in keywords if pair.related):
        by_thing[_emoji_of(pair)].append(pair)
        given_for[pair.word.text].add(categories.get(_emoji_of(pair)))
    for scene in load_scenes():
        things = [_plain(thing.sprite) for thing in scene.things]
        shown = {categories.get(thing) for thing in things}
        related = {pair.word.text: pair for thing in things for pair in by_thing[thing]}
        others = {p.word.text: p for p in keywords if not p.related and not given_for[p.word.text] & shown}
        unrelated = chance.sample(list(others.values()), min(len(related), len(others)))
        yield from (replace(p, card=builtin_deck().card(scene.id)) for p in (*related.values(), *unrelated))


def _put(text: str, language: str, to: Pair, *, related: bool) -> Pair:
    return pair_of(to.card, {**to.cells, "word": text, "language": language, "kind": ""}, related=related)


def _emoji() -> Iterator[tuple[str, str, str]]:
    """Each emoji with its category and its name."""
    if not EMOJI_LIST.exists():
        raise SystemExit(f"{EMOJI_LIST} is missing; install Debian's unicode-data.")
    category = ""
    for line in EMOJI_LIST.read_text("utf-8").splitlines():
        if line.startswith("# group:"):
            category = line
        elif line and not line.startswith("#"):
            emoji, _, name = line.partition("# ")[2].split(" ", 2)
            yield _plain(emoji), category, name.lower()


def _emoji_of(pair: Pair) -> str:
    return _plain("".join(chr(int(code, 16)) for code in things_in(pair)[0].split("-")))


def _plain(emoji: str) -> str:
    return emoji.replace("\ufe0f", "")
