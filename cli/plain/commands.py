"""What a typed line means."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cards.spots import Point, middle_of
from judge.errors import BadInputError
from judge.language import LANGUAGES
from judge.language.text import fold
from judge.messages import Message, message
from judge.play.dictation import number_and_word
from judge.play.view import PawnView

VERBS = ("pass", "hint", "yes", "no", "appeal", "overrule", "cards", "look", "pause", "back", "help", "quit")

_NUMBER = r"#?\[?(?P<number>[0-9]{1,6})\]?"
_NUMBER_FIRST = re.compile(rf"{_NUMBER}(?![0-9])[\s.,:)-]*(?P<text>.*)")
_NUMBER_LAST = re.compile(rf"(?P<text>\D+?)\s*{_NUMBER}")
_AT_A_SQUARE = re.compile(rf"(?P<verb>\S+)(?: {_NUMBER})? (?P<square>[a-zA-Z][0-9]+)")


@dataclass(frozen=True)
class Command:
    """`verb` is one of `VERBS`, or "claim", "blank", "no_square" or "unclear"."""

    verb: str
    speaker: str | None = None
    number: int | None = None
    word: str = ""
    point: Point | None = None


def parse(line: str, language: str | None = None) -> Command:
    """With the game's `language`, a card's number may be dictated as a word: "eleven glass"."""
    command = _parse_typed(line)
    speaker, colon, said = line.rpartition(":")
    if command.verb == "unclear" and language and (spoken := number_and_word(said, language)):
        return Command("claim", speaker.strip() if colon else None, *spoken)
    return command


def _parse_typed(line: str) -> Command:
    speaker, colon, rest = line.rpartition(":")
    text = " ".join(rest.split())
    if not colon:
        return _parse_speech(text, None)
    command = _parse_speech(text, speaker.strip())
    # "3: fox" has no speaker.
    return _parse_speech(" ".join(line.split()), None) if command.verb == "unclear" else command


def _parse_speech(text: str, speaker: str | None) -> Command:
    if not text:
        return Command("unclear" if speaker is not None else "blank")
    if verb := _verbs().get(_folded(text).rstrip(".!")):
        return Command(verb, speaker)
    if appeal := _appeal_at_a_square(text):
        return appeal
    if found := _NUMBER_FIRST.fullmatch(text):
        return Command("claim", speaker, int(found["number"]), found["text"])
    if found := _NUMBER_LAST.fullmatch(text):
        verb = _verbs().get(_folded(found["text"]))
        if verb in (None, "overrule", "appeal"):
            return Command(verb or "claim", speaker, int(found["number"]), found["text"])
    return Command("unclear")


def _appeal_at_a_square(text: str) -> Command | None:
    """As in `appeal C4`, or for the second verdict `appeal 2 C4`."""
    found = _AT_A_SQUARE.fullmatch(text)
    if not found or _verbs().get(_folded(found["verb"])) != "appeal":
        return None
    point = middle_of(found["square"])
    number = int(found["number"]) if found["number"] else None
    return Command("appeal", number=number, point=point) if point else Command("no_square")


def find_pawn(speaker: str, pawns: Sequence[PawnView]) -> int:
    """The one pawn of people that is meant. The start of a name will do, even without diacritics."""
    names = [(name, pawn.index) for pawn in pawns if not pawn.computer for name in (*pawn.people, pawn.name)]
    typed = unicodedata.normalize("NFC", speaker).casefold()
    for matches in (
        {pawn for name, pawn in names if name.casefold() == typed},
        {pawn for name, pawn in names if _folded(name) == _folded(typed)},
        {pawn for name, pawn in names if _folded(name).startswith(_folded(typed))},
    ):
        if len(matches) == 1:
            return matches.pop()
    people = ", ".join(name for pawn in pawns if not pawn.computer for name in pawn.people)
    raise BadInputError(Message("play.plain_unknown_speaker", names=people))


@cache
def _verbs() -> dict[str, str]:
    """Commands work in every language, whichever the messages are in."""
    return {
        _folded(spelling): verb
        for language in LANGUAGES
        for verb in VERBS
        for spelling in message(language, f"play.plain_command_{verb}").split()
    }


def _folded(text: str) -> str:
    return fold(text.casefold())
