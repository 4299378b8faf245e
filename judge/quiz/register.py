"""One owner's classes and pupils: listing, renaming, merging and deleting them, with all that is theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.quiz.classes import Pupil, SchoolClass, class_key, new_code
from judge.quiz.gradebook import Gradebook
from judge.quiz.history import Result
from judge.quiz.papers import Paper
from judge.quiz.pupil_names import pupil_key, pupil_name
from judge.quiz.quizzes import Quiz, refusal, unknown
from judge.quiz.view import PupilSummary
from judge.store import HOUSEHOLD, quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

MAX_CLASSES = 500
MAX_LISTED = 1000


@dataclass(frozen=True)
class Erased:
    """`files` may still name the pupil. Unless `wiped`, so may the database's unused space."""

    results: int
    papers: int
    files: tuple[str, ...]
    wiped: bool


class Register:
    def __init__(self, database: Database, owner: str = HOUSEHOLD) -> None:
        self._database = database
        self._owner = owner

    def gradebook(self, class_name: str) -> Gradebook:
        return Gradebook(self._database, self._owner, class_name or None)

    def classes(self) -> list[SchoolClass]:
        with quizzes.reading(self._database, self._owner) as records:
            return [each for each in records.find(quizzes.classes, SchoolClass) if each.name or each.pupils]

    def find_class(self, class_id: str) -> SchoolClass:
        for school_class in self.classes():
            if school_class.id == class_id:
                return school_class
        raise unknown("class")

    def find_pupil(self, pupil_id: str) -> tuple[SchoolClass, Pupil]:
        with quizzes.reading(self._database, self._owner) as records:
            return _find_pupil(records, pupil_id)

    def entries(self) -> list[PupilSummary]:
        """Everybody of whom something is kept. Off the lists, an id is made from the name."""
        with quizzes.reading(self._database, self._owner) as records:
            results, papers = records.counts(quizzes.results), records.counts(quizzes.papers)
            pupils = {
                (class_key(school_class.name), pupil.name.casefold()): pupil
                for school_class in records.find(quizzes.classes, SchoolClass)
                for pupil in school_class.pupils
            }
            for key in {*results, *papers} - pupils.keys():
                filed = {"class_name": key[0], "pupil": key[1]}
                kept: Sequence[Paper | Result] = records.find(quizzes.papers, Paper, **filed)
                for first in (kept or records.find(quizzes.results, Result, **filed))[:1]:
                    pupils[key] = Pupil(first.pupil, hashed(ascii(key))[:12])
        return [
            PupilSummary(pupil.id, pupil.name, key[0], results.get(key, 0), papers.get(key, 0))
            for key, pupil in sorted(pupils.items())
        ]

    def add_pupils(self, class_name: str, names: Sequence[str]) -> SchoolClass:
        """Those who are on the list already stay as they are. From now on the list is the teacher's own."""
        gradebook = Gradebook(self._database, self._owner, class_name)
        with quizzes.writing(self._database, self._owner) as records:
            school_class = gradebook.school_class(records).with_pupils(names)
            school_class = replace(school_class, listed=school_class.listed or bool(names))
            classes = {gradebook.class_name, *records.values(quizzes.classes, "class_name")}
            if len(school_class.pupils) > MAX_LISTED or len(classes) > MAX_CLASSES:
                raise refusal("too_many_pupils", pupils=MAX_LISTED, classes=MAX_CLASSES)
            gradebook.keep_class(records, school_class)
        return school_class

    def renew_code(self, pupil_id: str) -> None:
        with quizzes.writing(self._database, self._owner) as records:
            school_class, old = _find_pupil(records, pupil_id)
            pupils = (replace(each, code=new_code()) if each == old else each for each in school_class.pupils)
            self.gradebook(school_class.name).keep_class(records, school_class.holding(pupils))

    def rename_pupil(self, pupil_id: str, name: str, *, merge: bool = False) -> Pupil:
        """With `merge`, the name may be another pupil's, who then gets all that was this one's."""
        with quizzes.writing(self._database, self._owner) as records:
            school_class, pupil = _find_pupil(records, pupil_id)
            gradebook = self.gradebook(school_class.name)
            rest = school_class.without(pupil.name)
            other = rest.named(name)
            if other and not merge:
                raise refusal("pupil_exists", pupil=other.name)
            renamed = other or replace(pupil, name=pupil_name(name))
            _lock_class(records, gradebook.class_name)
            _refile(records, gradebook.class_name, pupil.name, renamed.name)
            if other:
                records.remove(quizzes.quizzes, id=pupil.id)
            gradebook.keep_class(records, rest.holding({*rest.pupils, renamed}))
        return renamed

    def rename_class(self, old: str, new: str, *, merge: bool = False) -> SchoolClass:
        """With `merge`, the new name may be another class's. Pupils of the same name become one."""
        source = self.gradebook(old)
        target = Gradebook(self._database, self._owner, new)
        with quizzes.writing(self._database, self._owner) as records:
            _lock_class(records, source.class_name)
            moved = replace(source.school_class(records), name=" ".join(new.split()))
            if source.class_name != target.class_name:
                for held in records.find(quizzes.classes, SchoolClass, class_name=target.class_name):
                    if not merge:
                        raise refusal("class_exists", name=held.name)
                    newcomers = [pupil for pupil in moved.pupils if not held.named(pupil.name)]
                    moved = replace(
                        held.holding([*held.pupils, *newcomers]), listed=held.listed or moved.listed
                    )
                _move_class(records, source, target)
            for quiz in _quizzes_of(records, source.class_name):
                replace(quiz, class_name=moved.name).save(records)
            target.keep_class(records, moved)
        return moved

    def delete_class(self, class_name: str) -> None:
        """Only an empty one, so that no slip of the hand erases a whole class."""
        gradebook = self.gradebook(class_name)
        with quizzes.writing(self._database, self._owner) as records:
            if gradebook.school_class(records).pupils:
                raise refusal("class_not_empty")
            records.remove(quizzes.classes, class_name=gradebook.class_name)

    def delete_pupils(self, pupils: Sequence[PupilSummary]) -> Erased:
        """Even with nobody to delete it wipes the file, which an earlier try may have failed to do."""
        files: set[str] = set()
        results = papers = 0
        for pupil in pupils:
            key = {"class_name": pupil.class_name, "pupil": pupil_key(pupil.name)}
            gradebook = self.gradebook(pupil.class_name)
            with gradebook.writing() as records:
                records.lock_quizzes(records.values(quizzes.papers, "quiz", **key))
                files.update(*(each.files for each in records.find(quizzes.results, Result, **key)))
                results += records.remove(quizzes.results, **key)
                papers += records.remove(quizzes.papers, **key)
                records.remove(quizzes.quizzes, id=pupil.id)
                school_class = gradebook.school_class(records)
                if school_class.named(pupil.name):
                    gradebook.keep_class(records, school_class.without(pupil.name))
        return Erased(results, papers, tuple(sorted(files)), self._database.scrub())


def _find_pupil(records: Records, pupil_id: str) -> tuple[SchoolClass, Pupil]:
    for school_class in records.find(quizzes.classes, SchoolClass):
        for pupil in school_class.pupils:
            if pupil.id == pupil_id:
                return school_class, pupil
    raise unknown("pupil")


def _quizzes_of(records: Records, class_name: str) -> list[Quiz]:
    return [quiz for quiz in records.find(quizzes.quizzes, Quiz) if quiz.class_key == class_name]


def _lock_class(records: Records, class_name: str) -> None:
    records.lock_quizzes(quiz.id for quiz in _quizzes_of(records, class_name))


def _move_class(records: Records, source: Gradebook, target: Gradebook) -> None:
    held = records.find(quizzes.results, Result, class_name=target.class_name)
    last = max((each.sitting.order for each in held), default=0)
    for each in records.find(quizzes.results, Result, class_name=source.class_name):
        # No two sittings of a class share an order.
        moved = replace(each, sitting=replace(each.sitting, order=last + each.sitting.order))
        key = {"sitting": each.sitting.id, "pupil": pupil_key(each.pupil)}
        records.put(quizzes.results, moved, class_name=target.class_name, **key)
    records.remove(quizzes.results, class_name=source.class_name)
    records.move(quizzes.papers, "class_name", source.class_name, target.class_name)
    # Pupils of no class share their rulings with the owner's games, which keep them.
    if source.class_name:
        records.move_rulings(source.rulings_owner, target.rulings_owner)
    records.remove(quizzes.classes, class_name=source.class_name)


def _refile(records: Records, class_name: str, old: str, new: str) -> None:
    """Move all that is filed under one name to another."""
    source = {"class_name": class_name, "pupil": pupil_key(old)}
    target = {"class_name": class_name, "pupil": pupil_key(new)}
    for table, column in ((quizzes.results, "sitting"), (quizzes.papers, "quiz")):
        both = set(records.values(table, column, **source)) & set(records.values(table, column, **target))
        if both and source != target:
            raise refusal("both_took_part", one=old, other=new)
    for result in records.find(quizzes.results, Result, **source):
        records.remove(quizzes.results, sitting=result.sitting.id, **source)
        records.put(quizzes.results, replace(result, pupil=new), sitting=result.sitting.id, **target)
    for quiz_id in records.values(quizzes.papers, "quiz", **source):
        (paper,) = records.find(quizzes.papers, Paper, quiz=quiz_id, **source)
        records.remove(quizzes.papers, quiz=quiz_id, **source)
        records.put(
            quizzes.papers, replace(paper, pupil=new), quiz=quiz_id, token_hash=paper.token_hash, **target
        )
