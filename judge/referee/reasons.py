"""A verdict's reason, put into words from the evidence that decided it.

A reason quotes only the player's word and what the judge sees. The nearest word by meaning is left out,
since for a rare word or a name it is often absurd. A refusal names nothing on the card: that would be a hint.
"""

from judge.language import get_language
from judge.messages import message
from judge.protocol import Outcome
from judge.scoring.concepts import NAMING, knowledge
from judge.scoring.evidence import Evidence
from judge.scoring.scorer import Assessment
from judge.scoring.sight import CLEARLY_SEEN, Sight
from judge.scoring.vectors import VIEWS

_ROWS = ("top", "middle", "bottom")
_COLUMNS = ("left", "centre", "right")


def explain(assessment: Assessment, outcome: Outcome, word: str, language: str, ui: str) -> str:
    """`word` is the player's word or phrase, as it should be quoted."""
    decided_by = assessment.decided_by
    if assessment.evidence is None:
        colour = assessment.about if " " in word else word
        return message(ui, f"verdict.{decided_by}_{outcome}", word=word, colour=colour)
    if outcome != "accept":
        # Where a phrase fails, say which of its words does.
        failing = _failing_part(assessment, word, language)
        if decided_by in ("near_miss", "crossed_out", "not_understood"):
            return message(ui, f"verdict.{decided_by}", word=failing)
        return message(ui, "verdict.unrelated" if outcome == "reject" else "verdict.maybe", word=failing)
    if decided_by == "point":
        return message(ui, "verdict.point_accept", word=word)
    sight = assessment.sight
    key, place = _support(assessment, assessment.evidence, word, language, ui)
    if place is None:
        return message(ui, f"verdict.{key}", where=_where(assessment.evidence.window, ui), word=word)
    if sight.concepts[place].label and place in sight.description.themes:
        theme = sight.concepts[place].as_seen(ui)
        return message(
            ui, "verdict.theme" if key != "link_is" else "verdict.theme_is", theme=theme, word=word
        )
    return message(ui, f"verdict.{key}", sight=describe(sight, [place], ui), word=word)


def describe(sight: Sight, places: list[int], ui: str) -> str:
    """`I see a frog and a pond`, or a more careful phrase if the judge is not sure of it."""
    *others, last = dict.fromkeys(sight.concepts[place].as_seen(ui) for place in places)
    things = message(ui, "verdict.and", first=", ".join(others), last=last) if others else last
    return message(ui, "verdict.see" if sight.sure.issuperset(places) else "verdict.may_see", things=things)


def _support(
    assessment: Assessment, evidence: Evidence, word: str, language: str, ui: str
) -> tuple[str, int | None]:
    """The message that says why a word fits, and the thing to name. Without one, a place is shown."""
    sight = assessment.sight
    if _weighed_by_parts(assessment, word):
        # The link of one part can mislead: in `wild horse`, a bison is wild too.
        parts = get_language(language).lemma(word).split()
        named = (concept.index for part in reversed(parts) for concept in knowledge().named(part, language))
        seen = [place for place in named if sight.peak[place] >= CLEARLY_SEEN]
        if seen:
            return "link_phrase", seen[0]
    if evidence.link and (assessment.decided_by == "link" or sight.is_listed):
        place, relation = evidence.link
        if relation in NAMING and word.lower() in sight.concepts[place].as_seen(ui).lower().split():
            relation = "is"
        # A card with a whole list shows nothing beyond it.
        if place in sight.told or not sight.is_listed:
            return f"link_{relation}", place
    is_a_thing = bool(knowledge().named(assessment.about, language))
    if assessment.decided_by == "look" and is_a_thing and not sight.is_listed:
        return "look", None
    return ("mood_there", None) if evidence.nearest is None else ("link_with", evidence.nearest)


def _weighed_by_parts(assessment: Assessment, word: str) -> bool:
    return " " in word and " " not in assessment.about


def _failing_part(assessment: Assessment, word: str, language: str) -> str:
    """The word of a phrase that was weighed, as it was typed, or else the whole text."""
    lemma = get_language(language).lemma
    return next((part for part in word.split() if assessment.about in (part.lower(), lemma(part))), word)


def _where(window: int, ui: str) -> str:
    left, top, right, bottom = VIEWS[window]
    row = _ROWS[int((top + bottom) / 2 * len(_ROWS))]
    column = _COLUMNS[int((left + right) / 2 * len(_COLUMNS))]
    return message(ui, f"verdict.{row}_{column}")
