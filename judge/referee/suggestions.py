"""Words for a card: taken from the table of what goes with it, then judged like anybody's."""

from collections.abc import Callable

from cards import Card
from judge.language import Language
from judge.protocol import Suggestion, Verdict
from judge.scoring.concepts import Concept
from judge.scoring.sight import Sight

_MOST_CONCEPTS = 8
_RELATION_WORTH = {"is": 1.0, "name": 0.7, "part": 0.7, "kind": 0.65, "action": 0.65, "colour": 0.6}
_OTHER_WORTH = 0.55
_WORTH_OF_A_ZIPF = 0.05
# Fair to play, but not words to teach: Alice, couch potato, NHL.
_NEVER_OFFERED = ("phrase", "famous", "term")


def suggest(
    sight: Sight,
    card: Card,
    language: Language,
    letter: str | None,
    limit: int,
    ask: Callable[[str], Verdict],
) -> list[Suggestion]:
    tile = None if letter is None else language.tile(letter)
    offers: dict[str, tuple[float, Concept | None]] = {}
    for word in card.accept.get(language.code, ()):
        offers[word.lower()] = (_OTHER_WORTH, None)
    plain = set(offers)
    for place in sight.clearest(_MOST_CONCEPTS):
        concept = sight.concepts[place]
        for word, relation in concept.words(language.code).items():
            if relation not in _NEVER_OFFERED and (tile is None or language.letter_of(word) == tile):
                worth = _RELATION_WORTH.get(relation, _OTHER_WORTH) * float(sight.peak[place])
                if worth > offers.get(word, (0, None))[0]:
                    offers[word] = (worth, concept)
                if relation == "is":
                    plain.add(word)

    found: dict[str, Suggestion] = {}
    for word in sorted(offers, key=lambda word: -offers[word][0] - _WORTH_OF_A_ZIPF * language.zipf(word)):
        if len(found) >= limit:
            break
        _, source = offers[word]
        if language.is_vulgar(word) or (source and _is_a_name(word, source, language)):
            continue
        if (verdict := ask(word)).verdict != "accept":
            continue
        translation = (source and source.translation(word, language.translated_into, language.code)) or ""
        offer = Suggestion(word, verdict.probability, language.zipf(word), translation, word not in plain)
        found.setdefault(verdict.lemma, offer)
    return list(found.values())


def _is_a_name(word: str, source: Concept, language: Language) -> bool:
    """A person's, place's or brand's name is no word to learn, unless it is what the picture shows."""
    readings = language.read(word, exact=True).words
    return word != source.name(language.code) and all(reading.only_a_name for reading in readings)
