"""Whose the rows in files of answers are, and whether they are the papers of a quiz that is kept here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cards.spreadsheet import fold
from judge.errors import BadInputError
from judge.language.text import tidy
from judge.messages import Message
from judge.quiz.classes import Pupil, SchoolClass
from judge.quiz.forms import Form
from judge.quiz.gradebook import Gradebook
from judge.quiz.history import SAME_FROM, SAME_IN_ONE_SOURCE_FROM, Result
from judge.quiz.pupil_names import bare_name, in_spoken_order, pupil_name
from judge.quiz.quizzes import Quiz, quizzes_on
from judge.quiz.sheets.answers import Answer, AnswerSet


@dataclass(frozen=True)
class Identified:
    """The `answers` under the labels of `pupils`, of whom the `new` are not in the class yet."""

    answers: AnswerSet
    pupils: Mapping[str, Pupil]
    new: Sequence[Pupil] = ()


def identify(gradebook: Gradebook, answers: AnswerSet, sources: Sequence[str]) -> Identified:
    """With a note on each name that is changed or in doubt. One that fits several pupils waits."""
    school_class = gradebook.school_class()
    sheets = _sheets(school_class, answers.answers)
    rows = [[answers.answers[index] for index in sheet] for sheet in sheets]
    names = [pupil_name(own[0].pupil) for own in rows]
    found = _certain(school_class, names, rows)
    is_known = list(map(bool, found))
    for place, name in enumerate(names):
        if found[place] is None and len(school_class.alike(name)) > 1:
            others = [*school_class.alike(name), *school_class.waiting]
            free = [pupil for pupil in others if pupil not in found]
            earlier = _marked_before(gradebook, free, rows[place], answers.answers, sources)
            found[place] = earlier or Pupil.stand_in(name)
            is_known[place] = earlier is not None
    chosen = [pupil or Pupil(name) for pupil, name in zip(found, names, strict=True)]
    new = [pupil for pupil, known in zip(chosen, is_known, strict=True) if not known]
    everybody = school_class.with_pupils(*new).everybody
    labelled = list(answers.answers)
    notes = list(answers.notes)
    for sheet, name, pupil in zip(sheets, names, chosen, strict=True):
        notes += _notes(school_class, name, everybody[pupil.id])
        for index in sheet:
            labelled[index] = replace(labelled[index], pupil=everybody[pupil.id].name)
    return Identified(
        replace(answers, answers=labelled, notes=notes),
        {everybody[pupil.id].name: everybody[pupil.id] for pupil in chosen},
        [everybody[pupil.id] for pupil in new],
    )


def exported_from(gradebook: Gradebook, forms: Sequence[Form], results: Sequence[Result]) -> Quiz | None:
    """The quiz that has these words on its papers, and whose papers have not been marked themselves."""
    with gradebook.reading() as records:
        offered = {quiz.id: quiz for form in forms for quiz in quizzes_on(records, gradebook, form)}
    for quiz in offered.values():
        kept = gradebook.results(sitting=quiz.id)
        if kept and (quiz.closed or not all(result.sources for result in kept)):
            continue
        with gradebook.reading() as records:
            papers = {paper.pupil_id: paper for paper in quiz.papers(records)}
        shared = total = 0
        for result in results:
            if paper := papers.get(result.pupil_id):
                words = _words_in([result])
                shared += (words & _words(word for own in paper.words for word in own)).total()
                total += words.total()
        if total and shared / total >= SAME_FROM:
            return quiz
    return None


def _sheets(school_class: SchoolClass, answers: Sequence[Answer]) -> list[list[int]]:
    """The rows of each who wrote something. Under a name that namesakes share, a card that comes round again
    begins another's sheet.
    """
    by_name: dict[str, list[int]] = {}
    for index, answer in enumerate(answers):
        by_name.setdefault(answer.pupil, []).append(index)
    by_key: dict[str, list[int]] = {}
    for name, indexes in by_name.items():
        try:
            by_key.setdefault(in_spoken_order(pupil_name(name)).casefold(), []).extend(indexes)
        except BadInputError:
            continue  # Marking reports the row.
    sheets: list[list[int]] = []
    for key, indexes in by_key.items():
        room = len(school_class.called(key)) - 1
        sheets.append([])
        cards: list[tuple[str, str]] = []
        for index in sorted(indexes):
            card = (answers[index].card, answers[index].letter)
            if room > 0 and card in cards and card != cards[-1]:
                room -= 1
                sheets.append([])
                cards = []
            cards.append(card)
            sheets[-1].append(index)
    return [sheet for sheet in sheets if any(answers[index].word for index in sheet)]


def _certain(
    school_class: SchoolClass, names: Sequence[str], rows: Sequence[Sequence[Answer]]
) -> list[Pupil | None]:
    """For each sheet, the pupil whom it names and no other sheet does. A label or a code comes first."""
    exact = [
        school_class.named(name) or school_class.with_code(name) or _by_details(school_class, name, own[0])
        for name, own in zip(names, rows, strict=True)
    ]
    meant = [pupil or school_class.match(name) for pupil, name in zip(exact, names, strict=True)]
    return [
        pupil if (exact if named else meant).count(pupil) == 1 else None
        for pupil, named in zip(meant, exact, strict=True)
    ]


def _by_details(school_class: SchoolClass, name: str, row: Answer) -> Pupil | None:
    """The namesake whose tag is the row's class, number or address."""
    details = {fold(detail) for detail in row.person.details if detail} if row.person else set()
    fitting = [pupil for pupil in school_class.namesakes(name) if fold(pupil.tag) in details]
    return fitting[0] if len(fitting) == 1 else None


def _marked_before(
    gradebook: Gradebook,
    pupils: Sequence[Pupil],
    own: Sequence[Answer],
    every: Sequence[Answer],
    sources: Sequence[str],
) -> Pupil | None:
    """Who has this sheet from when the same file was last marked, perhaps because the teacher said so."""

    def share(rows: Sequence[Answer], results: Sequence[Result]) -> float:
        now = _words(row.word for row in rows)
        then = _words_in(results)
        return (now & then).total() / max(now.total(), then.total()) if now or then else 1

    fits = [
        (share(own, [result]), pupil)
        for pupil in pupils
        for result in gradebook.results(pupil=pupil.id)
        if set(result.sources) & set(sources)
        and share(every, gradebook.results(sitting=result.sitting.id)) >= SAME_IN_ONE_SOURCE_FROM
    ]
    best, pupil = max(fits, key=lambda fit: fit[0], default=(0, None))
    return pupil if best >= SAME_IN_ONE_SOURCE_FROM else None


def _notes(before: SchoolClass, written: str, pupil: Pupil) -> list[Message]:
    alike = ", ".join(each.name for each in before.alike(written))
    if pupil.waiting:
        key = "quiz.note_which" if alike else "quiz.note_waiting"
        return [Message(key, written=bare_name(written), pupils=alike or pupil.name, label=pupil.name)]
    if pupil.id in before.everybody:
        is_same = before.named(written) == pupil or before.with_code(written)
        return [] if is_same else [Message("quiz.note_matched", written=written, pupil=pupil.name)]
    if alike:
        return [Message("quiz.note_who", written=written, pupils=alike)]
    return [Message("quiz.note_new_pupil", written=written)] if before.listed else []


def _words(texts: Iterable[str]) -> Counter[str]:
    return Counter(part for text in texts for part in tidy(text).casefold().split() if part != "-")


def _words_in(results: Iterable[Result]) -> Counter[str]:
    return _words(answer.rsplit("/", 1)[1] for result in results for answer in result.answers)
