"""Messages about a pawn, whose verbs are plural if two people share it."""

from collections.abc import Sequence

from judge.messages import message, messages_of


def about_people(people: Sequence[str], language: str, key: str, /, **values: object) -> str:
    own_key = key.partition(".")[2]
    if len(people) > 1 and own_key in messages_of(language, "pair"):
        key = f"pair.{own_key}"
    return message(language, key, **values)
