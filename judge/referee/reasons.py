"""A verdict's reason, put into words from the evidence that decided it."""

from judge.messages import message
from judge.protocol import Outcome
from judge.scoring.scorer import Assessment
from judge.scoring.sight import CLEARLY_SEEN, Sight

_THINGS_NAMED = 3
# Below this, two words share a theme at most.
_CLOSE_IN_MEANING = 0.6


def explain(assessment: Assessment, outcome: Outcome, word: str, language: str, ui: str) -> str:
    sight, evidence = assessment.sight, assessment.evidence
    if evidence is None:
        return message(ui, f"verdict.{assessment.decided_by}_{outcome}", word=word, colour=assessment.about)
    # In a phrase, say which of its words the reason is about.
    word = assessment.about if " " in word and " " not in assessment.about else word
    if outcome == "reject" or assessment.decided_by == "near_miss":
        key = "near_miss" if assessment.decided_by == "near_miss" else "unrelated"
        seen = describe(sight, sight.clearest(_THINGS_NAMED), ui)
        return message(ui, f"verdict.{key}", sight=seen, word=word)
    if assessment.decided_by == "link" and evidence.link:
        place, relation = evidence.link
        reason = message(ui, f"verdict.link_{relation}", sight=describe(sight, [place], ui), word=word)
    elif assessment.decided_by == "near":
        place, english, closeness = evidence.near
        near = (
            sight.concepts[place].translation(english, language) if closeness >= _CLOSE_IN_MEANING else None
        )
        key = "link_with" if near == assessment.about else "near" if near else "theme"
        reason = message(ui, f"verdict.{key}", sight=describe(sight, [place], ui), word=word, near=near)
    else:
        reason = message(ui, "verdict.look", word=word)
    return reason if outcome == "accept" else f"{reason} {message(ui, 'verdict.doubt')}"


def describe(sight: Sight, places: list[int], ui: str) -> str:
    """`I see a frog and a pond`, or a more careful phrase if the judge is not sure of it."""
    *others, last = (sight.concepts[place].as_seen(ui) for place in places)
    things = message(ui, "verdict.and", first=", ".join(others), last=last) if others else last
    clear = all(sight.peak[place] >= CLEARLY_SEEN for place in places)
    return message(ui, "verdict.see" if clear else "verdict.may_see", things=things)
