"""What a built-in card shows, in words, for those who cannot see it."""

from cards import Card


def things_on(card: Card, language: str) -> list[str]:
    """The deck names them in English; the judge's table has the other languages."""
    if language == "en" or not card.things:
        return list(card.things)
    from judge.scoring.concepts import knowledge

    named = (knowledge().named(thing, "en") for thing in card.things)
    return list(dict.fromkeys(concepts[0].name(language) for concepts in named if concepts))
