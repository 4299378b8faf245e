"""The faults of `cards` as an English reader gets them."""

import re
from contextlib import contextmanager

import pytest

from cards import CardsError
from judge.errors import note_message


def worded(fault):
    return str(note_message(fault))


def notes_of(found):
    return [worded(note) for note in found.notes]


@contextmanager
def refused(match, kind=CardsError):
    with pytest.raises(kind) as raised:
        yield
    assert re.search(match, worded(raised.value))
