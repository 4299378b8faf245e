"""A verdict's reason, put into words from the evidence that decided it.

A reason quotes only the player's word and what the judge sees. The nearest word by meaning is left out,
since for a rare word or a name it is often absurd.
"""

from judge.language import get_language
from judge.messages import message
from judge.protocol import Outcome
from judge.scoring.concepts import NAMING, knowledge
from judge.scoring.scorer import Assessment
from judge.scoring.sight import CLEARLY_SEEN, Sight

_THINGS_NAMED = 3
_CLOSE_CALLS = {"link_is": "maybe_is", "look": "maybe_look"}


def explain(assessment: Assessment, outcome: Outcome, word: str, language: str, ui: str) -> str:
    """`word` is the player's word or phrase, as it should be quoted."""
    if assessment.evidence is None:
        colour = assessment.about if " " in word else word
        return message(ui, f"verdict.{assessment.decided_by}_{outcome}", word=word, colour=colour)
    sight = assessment.sight
    is_near_miss = assessment.decided_by == "near_miss" and outcome != "accept"
    if is_near_miss or outcome == "reject":
        seen = describe(sight, sight.clearest(_THINGS_NAMED), ui)
        # Where a phrase fails, say which of its words does.
        failing = assessment.about if _weighed_by_parts(assessment, word) else word
        return message(
            ui, "verdict.near_miss" if is_near_miss else "verdict.unrelated", sight=seen, word=failing
        )
    key, places = _support(assessment, word, language, ui)
    if outcome == "unsure":
        key = _CLOSE_CALLS.get(key, "maybe")
    return message(ui, f"verdict.{key}", sight=describe(sight, places, ui), word=word)


def _support(assessment: Assessment, word: str, language: str, ui: str) -> tuple[str, list[int]]:
    """The message that says why a word fits, and the places in the sight of the things to name."""
    sight = assessment.sight
    scene = sight.clearest(_THINGS_NAMED)
    if _weighed_by_parts(assessment, word):
        # The link of one part can mislead: in `wild horse`, a bison is wild too.
        parts = get_language(language).lemma(word).split()
        named = (concept.index for part in reversed(parts) for concept in knowledge().named(part, language))
        seen = [place for place in named if sight.peak[place] >= CLEARLY_SEEN]
        return "link_phrase", seen[:1] or scene
    if assessment.decided_by == "link" and assessment.evidence and assessment.evidence.link:
        place, relation = assessment.evidence.link
        if relation in NAMING and word.lower() in sight.concepts[place].as_seen(ui).lower().split():
            relation = "is"
        return f"link_{relation}", [place]
    # Only a thing can look like something, and a card with a list shows nothing beyond it.
    is_a_thing = bool(knowledge().named(assessment.about, language))
    return (
        "look" if assessment.decided_by == "look" and is_a_thing and not sight.is_listed else "scene",
        scene,
    )


def _weighed_by_parts(assessment: Assessment, word: str) -> bool:
    return " " in word and " " not in assessment.about


def describe(sight: Sight, places: list[int], ui: str) -> str:
    """`I see a frog and a pond`, or a more careful phrase if the judge is not sure of it."""
    *others, last = dict.fromkeys(sight.concepts[place].as_seen(ui) for place in places)
    things = message(ui, "verdict.and", first=", ".join(others), last=last) if others else last
    clear = all(sight.peak[place] >= CLEARLY_SEEN for place in places)
    return message(ui, "verdict.see" if clear else "verdict.may_see", things=things)
