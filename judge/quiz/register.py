"""One owner's classes and pupils: listing, renaming, merging and deleting them, with all that is theirs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from judge.quiz.classes import Pupil, SchoolClass, class_key, new_code
from judge.quiz.gradebook import Gradebook
from judge.quiz.history import Result
from judge.quiz.papers import Paper
from judge.quiz.pupil_names import bare_name, pupil_name
from judge.quiz.quizzes import Quiz, refusal, unknown
from judge.quiz.view import PupilSummary
from judge.store import HOUSEHOLD, quizzes
from judge.store.database import Database
from judge.store.quizzes import Records

MAX_CLASSES = 500
MAX_LISTED = 1000


@dataclass(frozen=True)
class Erased:
    """`files` may still name the pupil. Unless `wiped`, so may the database's unused space.

    `doubtful` is the work that may be theirs too, and is still kept.
    """

    results: int
    papers: int
    files: tuple[str, ...]
    wiped: bool
    doubtful: list[PupilSummary]


class Register:
    def __init__(self, database: Database, owner: str = HOUSEHOLD) -> None:
        self._database = database
        self._owner = owner

    def gradebook(self, class_name: str) -> Gradebook:
        return Gradebook(self._database, self._owner, class_name or None)

    def classes(self) -> list[SchoolClass]:
        with quizzes.reading(self._database, self._owner) as records:
            return [
                each for each in records.find(quizzes.classes, SchoolClass) if each.name or each.everybody
            ]

    def find_class(self, class_id: str) -> SchoolClass:
        return self.find_classes([class_id])[0]

    def find_classes(self, ids: Sequence[str]) -> list[SchoolClass]:
        by_id = {school_class.id: school_class for school_class in self.classes()}
        if not by_id.keys() >= set(ids):
            raise unknown("class")
        return [by_id[class_id] for class_id in ids]

    def find_pupil(self, pupil_id: str) -> tuple[SchoolClass, Pupil]:
        with quizzes.reading(self._database, self._owner) as records:
            return _find_pupil(records, pupil_id)

    def entries(self) -> list[PupilSummary]:
        """Everybody of whom something is kept."""
        with quizzes.reading(self._database, self._owner) as records:
            classes = records.find(quizzes.classes, SchoolClass)
            found = [entry for each in classes for entry in _entries(records, each, each.everybody.values())]
        return sorted(found, key=lambda entry: (entry.class_name, entry.name.casefold()))

    def doubtful(self, pupil_id: str) -> list[PupilSummary]:
        """The work that may be this pupil's, though it is not filed as theirs."""
        with quizzes.reading(self._database, self._owner) as records:
            return _doubtful(records, *_find_pupil(records, pupil_id))

    def add_pupils(self, class_name: str, names: Sequence[str]) -> SchoolClass:
        """Those who are on the list already stay as they are. From now on the list is the teacher's own."""
        gradebook = Gradebook(self._database, self._owner, class_name)
        with quizzes.writing(self._database, self._owner) as records:
            school_class = gradebook.school_class(records).with_names(names)
            school_class = replace(school_class, listed=school_class.listed or bool(names))
            classes = {gradebook.class_name, *records.values(quizzes.classes, "class_name")}
            if len(school_class.pupils) > MAX_LISTED or len(classes) > MAX_CLASSES:
                raise refusal("too_many_pupils", pupils=MAX_LISTED, classes=MAX_CLASSES)
            gradebook.keep_class(records, school_class)
        return school_class

    def renew_code(self, pupil_id: str) -> None:
        with quizzes.writing(self._database, self._owner) as records:
            school_class, pupil = _find_pupil(records, pupil_id)
            renewed = school_class.with_pupils(replace(pupil, code=new_code()))
            self.gradebook(school_class.name).keep_class(records, renewed)

    def rename_pupil(self, pupil_id: str, name: str, *, merge: bool = False, namesake: bool = False) -> Pupil:
        """Waiting work that gets a name becomes a pupil.

        The name may be another pupil's: with `merge` that one gets all that was this one's, and with
        `namesake` the two stay two.
        """
        with quizzes.writing(self._database, self._owner) as records:
            school_class, pupil = _find_pupil(records, pupil_id)
            rest = school_class.without([pupil.id])
            others = [] if namesake else [each for each in rest.called(name) if not each.waiting]
            if others and not merge:
                raise refusal("pupil_exists", pupil=others[0].name)
            if len(others) > 1:
                raise refusal("which_namesake", pupils=", ".join(other.name for other in others))
            if others:
                _refile(records, class_key(school_class.name), pupil, others[0])
                kept = replace(others[0], aliases={**pupil.aliases, **others[0].aliases})
                if kept.key == pupil.key and not pupil.waiting and len(rest.namesakes(kept.name)) == 1:
                    kept = replace(kept, name=bare_name(kept.name))
            else:
                kept = replace(pupil, name=pupil_name(name), code=pupil.code or new_code(), waiting=False)
            school_class = rest.with_pupils(kept)
            self.gradebook(school_class.name).keep_class(records, school_class)
        return school_class.everybody[kept.id]

    def rename_class(self, old: str, new: str, *, merge: bool = False) -> SchoolClass:
        """With `merge`, the new name may be another class's. Pupils of the same name stay two."""
        source = self.gradebook(old)
        target = Gradebook(self._database, self._owner, new)
        with quizzes.writing(self._database, self._owner) as records:
            own_quizzes = records.values(quizzes.quizzes, "id", class_name=source.class_name)
            records.lock_quizzes(own_quizzes)
            before = source.school_class(records)
            moved = replace(before, name=target.title)
            if source.class_name != target.class_name:
                for held in records.find(quizzes.classes, SchoolClass, class_name=target.class_name):
                    if not merge:
                        raise refusal("class_exists", name=held.name)
                    moved = held.joined_by(before)
                _move_class(records, source, target)
            for quiz in records.find(quizzes.quizzes, Quiz, class_name=source.class_name):
                replace(quiz, class_name=moved.name).save(records)
            target.keep_class(records, moved)
        return moved

    def delete_class(self, class_name: str) -> None:
        """Only an empty one, so that no slip of the hand erases a whole class."""
        gradebook = self.gradebook(class_name)
        with quizzes.writing(self._database, self._owner) as records:
            if gradebook.school_class(records).everybody:
                raise refusal("class_not_empty")
            records.remove(quizzes.classes, class_name=gradebook.class_name)

    def delete_pupils(self, ids: Collection[str]) -> Erased:
        """Even with nobody to delete it wipes the file, which an earlier try may have failed to do."""
        files: set[str] = set()
        doubtful: set[str] = set()
        results = papers = 0
        is_named_in_answers = False
        with quizzes.writing(self._database, self._owner) as records:
            known = [_find_pupil(records, each)[1].id for each in dict.fromkeys(ids)]
            taken = {quiz for each in known for quiz in records.values(quizzes.papers, "quiz", pupil=each)}
            records.lock_quizzes(taken)
            for pupil_id in known:
                school_class, pupil = _find_pupil(records, pupil_id)
                gradebook = self.gradebook(school_class.name)
                doubtful.update(entry.id for entry in _doubtful(records, school_class, pupil))
                own = gradebook.results_in(records, pupil=pupil.id)
                files.update(*(each.files for each in own))
                is_named_in_answers |= any(map(pupil.is_named_in, _written(records, pupil, own)))
                results += records.remove(quizzes.results, pupil=pupil.id)
                papers += records.remove(quizzes.papers, pupil=pupil.id)
                records.remove(quizzes.quizzes, id=pupil.id)
                gradebook.keep_class(records, school_class.forgetting(pupil))
            found = [_find_pupil(records, each) for each in sorted(doubtful.difference(ids))]
            left = [
                entry for school_class, pupil in found for entry in _entries(records, school_class, [pupil])
            ]
        # Writing a school year's answers afresh takes seconds, so it is done only where they name the pupil.
        wiped = self._database.scrub() if is_named_in_answers else self._database.scrub(quizzes.classes)
        return Erased(results, papers, tuple(sorted(files)), wiped, left)


def _find_pupil(records: Records, pupil_id: str) -> tuple[SchoolClass, Pupil]:
    for school_class in records.find(quizzes.classes, SchoolClass):
        if pupil := school_class.everybody.get(pupil_id):
            return school_class, pupil
    raise unknown("pupil")


def _written(records: Records, pupil: Pupil, results: Sequence[Result]) -> set[str]:
    """Every answer of the pupil's that is stored, late ones too."""
    words = {answer.rpartition("/")[2] for result in results for answer in result.answers}
    for paper in records.find(quizzes.papers, Paper, pupil=pupil.id):
        words.update(*paper.words, (edit.word for edit in (*paper.late, *paper.left)))
    return words


def _entries(records: Records, school_class: SchoolClass, pupils: Collection[Pupil]) -> list[PupilSummary]:
    ids = [pupil.id for pupil in pupils]
    results = records.counts(quizzes.results, ids)
    papers = records.counts(quizzes.papers, ids)
    key = class_key(school_class.name)
    return [
        PupilSummary(each.id, each.name, key, results.get(each.id, 0), papers.get(each.id, 0), each.waiting)
        for each in pupils
    ]


def _doubtful(records: Records, school_class: SchoolClass, pupil: Pupil) -> list[PupilSummary]:
    """In the pupil's class, and in no class. Without a list, a child may be there under two names."""
    nameless = records.find(quizzes.classes, SchoolClass, class_name="") if school_class.name else []
    found = []
    for each in (school_class, *nameless):
        alike = [] if each.listed or pupil.waiting else each.without([pupil.id]).alike(pupil.name)
        found += _entries(records, each, [*each.doubtful(pupil), *alike])
    return found


def _move_class(records: Records, source: Gradebook, target: Gradebook) -> None:
    held = records.find(quizzes.results, Result, class_name=target.class_name)
    last = max((each.sitting.order for each in held), default=0)
    for each in source.results_in(records):
        # No two sittings of a class share an order.
        sitting = replace(each.sitting, order=last + each.sitting.order)
        target.put_result(records, replace(each, sitting=sitting))
    records.remove(quizzes.results, class_name=source.class_name)
    # Pupils of no class share their rulings with the owner's games, which keep them.
    if source.class_name:
        records.move_rulings(source.rulings_owner, target.rulings_owner)
    records.remove(quizzes.classes, class_name=source.class_name)


def _refile(records: Records, class_name: str, old: Pupil, new: Pupil) -> None:
    """Move all that is one pupil's to another."""
    records.lock_quizzes(records.values(quizzes.quizzes, "id", class_name=class_name))
    for table, column in ((quizzes.results, "sitting"), (quizzes.papers, "quiz")):
        if set(records.values(table, column, pupil=old.id)) & set(
            records.values(table, column, pupil=new.id)
        ):
            raise refusal("both_took_part", one=old.name, other=new.name)
        records.move(table, "pupil", old.id, new.id)
    records.remove(quizzes.quizzes, id=old.id)
