"""What is kept of quizzes. Forms belong to an owner; papers, results and rulings, to one of its classes."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace

from cards import Deck
from cards.spreadsheet import fold
from judge.errors import BadInputError, NotFoundError, StoreError
from judge.messages import Message
from judge.quiz.classes import SchoolClass, class_key
from judge.quiz.findings import HALF, Ruled, Rulings
from judge.quiz.forms import Form, Recipe
from judge.quiz.growth import Standing, baseline
from judge.quiz.history import Result, Sitting, same_sitting, when
from judge.quiz.kinds.kind import Kind
from judge.quiz.papers import Paper
from judge.quiz.settling import Decision
from judge.quiz.sheets.answers import AnswerSet
from judge.quiz.standings import Summary, digest_of
from judge.rulings.book import Ruling, StoredRulings
from judge.store import HOUSEHOLD, class_owner, quizzes
from judge.store.database import Database
from judge.store.quizzes import Records

# Games know only right and wrong, so a half mark is kept as a ruling on the lemma with this after it.
_HALF_SIGN = " ½"


@dataclass(frozen=True)
class Comparison:
    """A sitting's results, and each pupil's result before it by their id."""

    results: Sequence[Result]
    previous: Mapping[str, Result] = field(default_factory=dict)
    marked_before: bool = False


class Gradebook:
    """`class_name` is the key of the class that was named, and `title` its name; both are empty for none."""

    def __init__(self, database: Database, owner: str = HOUSEHOLD, class_name: str | None = None) -> None:
        self.database = database
        self.owner = owner
        self.class_name = "" if class_name is None else class_key(class_name or " ")
        self.title = " ".join((class_name or "").split())

    def reading(self) -> AbstractContextManager[Records]:
        return quizzes.reading(self.database, self.owner)

    def writing(self) -> AbstractContextManager[Records]:
        return quizzes.writing(self.database, self.owner)

    @property
    def rulings_owner(self) -> str:
        """The household's classes are those of `wordjudge mark --class`; each key has its own."""
        if not self.class_name:
            return self.owner
        # No class's name holds a tab.
        return class_owner(self.class_name) + ("" if self.owner == HOUSEHOLD else f"\t{self.owner}")

    def rulings(self) -> Rulings:
        stored = StoredRulings(self.database, self.rulings_owner).all()
        whole: dict[tuple[str, str, str], Ruled] = {}
        halves: dict[tuple[str, str, str], Ruled] = {}
        for each in stored:
            if each.lemma.endswith(_HALF_SIGN) and each.accept:
                halves[each.fingerprint, each.language, each.lemma.removesuffix(_HALF_SIGN)] = HALF
            else:
                whole[each.fingerprint, each.language, each.lemma] = each.accept
        return halves | whole

    def settle(self, decisions: Iterable[Decision], language: str, kind: Kind) -> None:
        """A decision that neither accepts nor refuses takes an earlier one back."""
        book = StoredRulings(self.database, self.rulings_owner)
        for each in decisions:
            picture, lemma = kind.ruling_key(each.card, each.word, language)
            whole = Ruling(picture, language, lemma, bool(each.accept), each.card.deck, each.card.id)
            half = replace(whole, lemma=lemma + _HALF_SIGN)
            kept = [] if each.accept is None else [half if each.accept == HALF else whole]
            book.save(kept)
            book.remove_all(ruling for ruling in (whole, half) if ruling not in kept)

    def forms(self) -> list[Form]:
        with self.reading() as records:
            return records.find(quizzes.forms, Form)

    def find_forms(self, code: str) -> list[Form]:
        """The form with this code, or all the parallel forms of a family's code. Raises `NotFoundError`."""
        found = self._forms_coded(lambda each: fold(code) in (fold(each), fold(each.partition("-")[0])))
        if not found:
            raise NotFoundError(Message("quiz.error_unknown_form", form=code[:40]), code="unknown_form")
        return found

    def forms_named_in(self, answers: AnswerSet) -> list[Form]:
        named = set(map(fold, {answer.form for answer in answers.answers}))
        return self._forms_coded(lambda code: fold(code) in named)

    def _forms_coded(self, is_wanted: Callable[[str], bool]) -> list[Form]:
        with self.reading() as records:
            codes = filter(is_wanted, records.values(quizzes.forms, "code"))
            return [form for code in codes for form in records.find(quizzes.forms, Form, code=code)]

    def made_before(self, recipe: Recipe, deck: Deck) -> list[Form]:
        """The forms that this very request gave before, if any; the judge may since have learnt more."""
        with self.reading() as records:
            return records.find(quizzes.forms, Form, recipe=recipe.key(deck))

    def keep_forms(self, forms: Sequence[Form], deck: Deck | None = None) -> None:
        """With the `deck` that they were just composed from, `made_before` will find them."""
        with self.writing() as records:
            for form in forms:
                held = records.find(quizzes.forms, Form, code=form.code)
                if held and _content(held[0]) != _content(form):
                    raise BadInputError(Message("quiz.error_code_taken", form=form.code), code="bad_quiz")
                if deck or not held:
                    records.put(
                        quizzes.forms, form, code=form.code, recipe=form.recipe.key(deck) if deck else ""
                    )

    def school_class(self, records: Records | None = None) -> SchoolClass:
        """The class's list; an empty one if none is stored."""
        if records is None:
            with self.reading() as opened:
                return self.school_class(opened)
        stored = records.find(quizzes.classes, SchoolClass, class_name=self.class_name)
        return stored[0] if stored else SchoolClass(self.title)

    def keep_class(self, records: Records, school_class: SchoolClass) -> None:
        records.put(quizzes.classes, school_class, class_name=self.class_name)

    def drop_idle(self, records: Records, ids: Collection[str]) -> None:
        """Those of these who have no paper or result leave the class, unless the teacher listed them."""
        school_class = self.school_class(records)
        busy = {*records.counts(quizzes.papers, ids), *records.counts(quizzes.results, ids)}
        listed = {pupil.id for pupil in school_class.pupils if school_class.listed}
        if idle := set(ids) - busy - listed:
            self.keep_class(records, school_class.without(idle))
        for pupil_id in idle:
            records.remove(quizzes.quizzes, id=pupil_id)

    def results(self, **key: str) -> list[Result]:
        """The class's results as stored, oldest first; of one `pupil`'s id or `sitting`, if named."""
        with self.reading() as records:
            return self.results_in(records, **key)

    def last_results(self) -> dict[str, Result]:
        """Each pupil's latest under today's rulings, by their id. No other is read."""
        rulings = self.rulings()
        dated = sorted(self._summaries(rulings), key=lambda pair: when(pair[1].sitting))
        latest = {pupil: summary.sitting.id for pupil, summary in dated}
        with self.reading() as records:
            found = [self.results_in(records, pupil=pupil, sitting=latest[pupil]) for pupil in latest]
        return {result.pupil_id: result.under(rulings) for own in found for result in own}

    def results_in(self, records: Records, **key: str) -> list[Result]:
        filed = records.filed(quizzes.results, Result, class_name=self.class_name, **key)
        everybody = self.school_class(records).everybody
        found = [result.of(everybody[pupil]) for pupil, result in filed if pupil in everybody]
        return sorted(found, key=lambda result: (when(result.sitting), result.pupil.casefold()))

    def put_result(self, records: Records, result: Result) -> None:
        key = {"class_name": self.class_name, "sitting": result.sitting.id, "pupil": result.pupil_id}
        nameless = replace(result, pupil="", pupil_id="", matched=True)
        records.put(
            quizzes.results, nameless, kind=result.kind, summary=Summary.of(result, {}, {}).text, **key
        )

    def standings(self) -> list[tuple[str, Standing]]:
        """Every score of the class's pupils under today's rulings, oldest first, each with its pupil's id."""
        return _standings(self._summaries(self.rulings()), self.school_class())

    def _summaries(self, rulings: Rulings) -> list[tuple[str, Summary]]:
        """Only a result whose summary is out of date is read."""
        digest = digest_of(rulings)
        found = []
        renewed = []
        with self.reading() as records:
            for sitting, pupil, text in records.summaries(self.class_name):
                key = {"class_name": self.class_name, "sitting": sitting, "pupil": pupil}
                if summary := Summary.read(text, digest):
                    found.append((pupil, summary))
                    continue
                for result in records.find(quizzes.results, Result, **key):
                    summary = Summary.of(result, rulings, digest)
                    found.append((pupil, summary))
                    renewed.append((summary.text, text, key))
        if renewed:
            with suppress(StoreError), self.writing() as records:  # A full disk only makes it slower.
                for new, old, key in renewed:
                    records.keep_summary(new, old, **key)
        return found

    def forms_had(self, records: Records, pupil_id: str) -> set[str]:
        papers = records.find(quizzes.papers, Paper, pupil=pupil_id)
        results = records.find(quizzes.results, Result, class_name=self.class_name, pupil=pupil_id)
        return {paper.form for paper in papers if paper.count} | {code for r in results for code in r.forms}

    def compare(self, results: Sequence[Result], *, dated: bool = False) -> Comparison:
        """Give new results their place among the earlier ones, and keep nothing.

        If they were marked before, the old name and date stay unless they have a name or are `dated`.
        """
        rulings = self.rulings()
        summaries = self._summaries(rulings)
        by_id = {each.sitting.id: each.sitting for _, each in summaries}
        # Answers from files have no sitting yet, and are known only by what they say.
        stored = [] if all(each.sitting.id for each in results) else self.results()
        placed = _placed(by_id, stored, results, dated=dated)
        earlier: dict[str, list[Standing]] = {}
        for pupil, standing in _standings(summaries, self.school_class()):
            earlier.setdefault(pupil, []).append(standing)
        previous = {}
        with self.reading() as records:
            for result in placed:
                now = Standing.of(result)
                if then := now and baseline(earlier.get(result.pupil_id, ()), now):
                    for old in self.results_in(records, sitting=then.sitting.id, pupil=result.pupil_id):
                        previous[result.pupil_id] = old.under(rulings)
        return Comparison(placed, previous, any(each.sitting.id in by_id for each in placed))

    def keep(self, records: Records, sitting_id: str, new: Sequence[Result], *, whole: bool = False) -> None:
        """Keep results that `compare` has placed. With `whole`, earlier ones stay only if read from files."""
        old = {each.pupil_id: each for each in self.results_in(records, sitting=sitting_id)}
        # The same answers under another name: the name was corrected.
        corrected = any(each.pupil_id in old for each in new)
        renamed = {tuple(each.answers) for each in new if corrected and each.pupil_id not in old}
        kept = {
            key: replace(each, sitting=new[0].sitting) if new else each
            for key, each in old.items()
            if tuple(each.answers) not in renamed and (each.sources or not whole)
        }
        for each in new:
            key = each.pupil_id
            kept[key] = replace(each, files=sorted({*each.files, *(old[key].files if key in old else ())}))
        self.replace_sitting(records, sitting_id, list(kept.values()))

    def replace_sitting(self, records: Records, sitting_id: str, results: Sequence[Result]) -> None:
        key = {"class_name": self.class_name, "sitting": sitting_id}
        before = records.values(quizzes.results, "pupil", **key)
        records.remove(quizzes.results, **key)
        for each in results:
            self.put_result(records, each)
        self.drop_idle(records, before)


def _content(form: Form) -> list[object]:
    return [(task.card, task.letter, task.targets) for task in form.tasks]


def _standings(
    summaries: Iterable[tuple[str, Summary]], school_class: SchoolClass
) -> list[tuple[str, Standing]]:
    """Work that waits for the teacher to say whose it is counts for nobody."""
    pupils = {pupil.id for pupil in school_class.pupils}
    found = [(pupil, each.standing) for pupil, each in summaries if each.standing and pupil in pupils]
    return sorted(found, key=lambda pair: when(pair[1].sitting))


def _placed(
    by_id: Mapping[str, Sitting], stored: Sequence[Result], new: Sequence[Result], *, dated: bool
) -> list[Result]:
    """The results under the sittings where they belong. One that comes with an id is known by that alone."""
    last = max((sitting.order for sitting in by_id.values()), default=0)
    sittings: dict[Sitting, Sitting] = {}
    for order, fresh in enumerate(dict.fromkeys(each.sitting for each in new), last + 1):
        date = fresh.date if dated else None
        same = by_id.get(fresh.id) if fresh.id else same_sitting(stored, new, fresh.name, date)
        if same:
            sittings[fresh] = replace(same, name=fresh.name or same.name, date=date or same.date)
        else:
            sittings[fresh] = replace(fresh, id=fresh.id or secrets.token_hex(8), order=order)
    return [replace(each, sitting=sittings[each.sitting]) for each in new]
