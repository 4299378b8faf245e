"""What a built-in card shows, in words, for those who cannot see it."""

from functools import lru_cache


@lru_cache(maxsize=1024)
def named_in(things: tuple[str, ...], language: str) -> tuple[str, ...]:
    """The deck names them in English; the judge's table has the other languages."""
    if language == "en" or not things:
        return things
    from judge.scoring.concepts import knowledge

    named = (knowledge().named(thing, "en") for thing in things)
    return tuple(dict.fromkeys(concepts[0].name(language) for concepts in named if concepts))
