"""A unit of the words that a level test says should be learnt next."""

from itertools import count

from cards.deck import digest
from judge.errors import RefusedError
from judge.language import LANGUAGES
from judge.messages import Message, message
from judge.quiz.forms import kind_named
from judge.quiz.gradebook import Gradebook
from judge.quiz.history import Sitting
from judge.quiz.units import Unit, Units, UnitWord
from judge.quiz.wording import day


def make_next_unit(units: Units, gradebook: Gradebook, **key: str) -> tuple[Unit, str]:
    """After the latest level test of the class, or of one `pupil` or `sitting`; and that test's language.

    Asking again gives the same unit, as the teacher has since edited it. Its title names no pupil, since
    deleting a pupil does not go through the units.
    """
    tests = [each for each in gradebook.results(**key) if not kind_named(each.kind).taught and each.score]
    rulings = gradebook.rulings()
    latest = [each.under(rulings) for each in tests if each.sitting.id == tests[-1].sitting.id]
    words = kind_named(latest[0].kind).next_words(latest) if latest else ()
    if not words:
        raise RefusedError(Message("level.error_no_next_words"), code="no_next_words")
    sitting = latest[0].sitting
    unit_id = digest(" ".join([sitting.id, *(each.id for each in words)]).encode())[:8]
    known = {each.id: each for each in units.all()}
    if unit_id in known:
        return known[unit_id], sitting.language
    taken = [each.title for each in known.values()]
    titles = (_title(number, sitting) for number in count(1))
    title = next(each for each in titles if each not in taken)
    return units.save(Unit(unit_id, title, tuple(map(UnitWord.of_sense, words)))), sitting.language


def _title(number: int, sitting: Sitting) -> dict[str, str]:
    """Pupils see it during the quiz, so it holds none of the words."""
    return {
        code: message(code, "level.unit", number=number, date=day(sitting.date, code)) for code in LANGUAGES
    }
