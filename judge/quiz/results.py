"""Marking one occasion's papers or files: scores, the teacher's decisions, the record and the report."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from cards import Deck
from judge.errors import BadInputError
from judge.language import get_language
from judge.messages import Message
from judge.protocol import Strictness
from judge.quiz import view
from judge.quiz.answer_files import Identified, exported_from, identify
from judge.quiz.findings import NO_PICTURE, Finding, Progress, WordState, state_of
from judge.quiz.forms import Form, Recipe
from judge.quiz.gradebook import Comparison, Gradebook
from judge.quiz.grading import Grading
from judge.quiz.growth import change_between
from judge.quiz.history import Result, Sitting
from judge.quiz.kinds.kind import GetJudge
from judge.quiz.marking import Marking, mark
from judge.quiz.papers import Paper
from judge.quiz.placing import Marker
from judge.quiz.quizzes import Quiz, load_quiz, refusal
from judge.quiz.reports.measures import links_in
from judge.quiz.reports.report import Report, build_report, results_of
from judge.quiz.scores import reliability
from judge.quiz.settling import Decision
from judge.quiz.sheets.answers import AnswerSet
from judge.store.quizzes import Records

_MARKS: dict[WordState, view.WordMark] = {
    "known": "right",
    "misspelt": "half",
    "unsure": "unsure",
    "missed": "wrong",
}


@dataclass(frozen=True)
class Terms:
    """How the teacher wants answers marked and filed. What is left out is as the quiz or the form has it.

    `grading` holds fields of `Grading`. `files` are those that will hold the pupils' names.
    """

    language: str | None = None
    ui_language: str | None = None
    strictness: Strictness | None = None
    exact_spelling: bool = False
    grading: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    date: datetime.date | None = None
    files: Sequence[str] = ()

    def marker(self, deck: Deck, forms: Sequence[Form], grading: Grading) -> Marker:
        if not forms and not self.language:
            raise BadInputError(Message("quiz.error_which_language"))
        language = get_language(self.language or forms[0].recipe.language).code
        if any(form.recipe.language != language for form in forms):
            raise BadInputError(Message("quiz.error_other_language", language=language))
        if len({form.kind for form in forms}) > 1:
            raise BadInputError(Message("quiz.error_two_kinds"))
        recipe = forms[0].recipe if forms else Recipe(language, seed=0)
        return Marker(
            deck,
            language,
            get_language(self.ui_language or language).code,
            self.strictness or recipe.strictness,
            self.exact_spelling or recipe.exact_spelling,
            forms,
            replace(grading, **self.grading),
        )


class Taken(NamedTuple):
    """A quiz and its papers, as they were read at one moment."""

    quiz: Quiz
    papers: Sequence[Paper]

    def still_holds(self, now: Quiz, papers: Sequence[Paper]) -> bool:
        """A pupil who was deleted or merged meanwhile must not come back. An open quiz is written on."""
        if now != self.quiz:
            return False
        if now.closed:
            return _written(self.papers) == _written(papers)
        return _written(self.papers).keys() <= _written(papers).keys()


class Results:
    """The `answers` are those of the quizzes `taken`, or else come from the files named in `sources`.

    Only `decide` and `record` write anything.
    """

    def __init__(
        self,
        gradebook: Gradebook,
        judge: GetJudge,
        deck: Deck,
        forms: Sequence[Form],
        answers: AnswerSet,
        terms: Terms,
        *,
        taken: Sequence[Taken] = (),
        sources: Sequence[str] = (),
    ) -> None:
        self.marker = terms.marker(deck, forms, taken[0].quiz.grading if taken else Grading())
        self._gradebook = gradebook
        self._judge = judge
        self._whose = Identified(answers, {}) if taken else identify(gradebook, answers, sources)
        self._answers = self._whose.answers
        self._terms = terms
        self._taken = taken
        self._sources = sources
        self._rulings = dict(gradebook.rulings())

    def mark(self, progress: Progress | None = None) -> Marking:
        """Under the decisions so far."""
        kept = [found for result in self._stored.values() for found in result.findings]
        return mark(self._judge(), self.marker, self._answers, self._rulings, kept=kept, progress=progress)

    def decide(self, decisions: Sequence[Decision]) -> None:
        """They hold for this marking even if they cannot be stored."""
        kind, language = self.marker.kind, self.marker.language
        for each in decisions:
            picture, lemma = kind.ruling_key(each.card, each.word, language)
            if each.accept is None:
                self._rulings.pop((picture, language, lemma), None)
            else:
                self._rulings[picture, language, lemma] = each.accept
        self._gradebook.settle(decisions, language, kind)

    def of_pupils(self, marking: Marking) -> list[Result]:
        """Each pupil's result. A quiz is a sitting of its own; that of files is found by `compare`."""
        date = self._terms.date or datetime.date.today()
        sitting = Sitting("", self._terms.name, date.isoformat(), 0, self.marker.language)
        papers = {paper.pupil: (each.quiz, paper) for each in self._taken for paper in each.papers}
        results = []
        for result in results_of(marking, links_in(self._judge(), marking), sitting):
            result = replace(result, files=[*self._sources, *self._terms.files], sources=self._sources)
            if papers:
                results.append(self._in_quiz(result, *papers[result.pupil]))
            else:
                results.append(result.of(self._whose.pupils[result.pupil]))
        return results

    def scores(self) -> view.QuizMarks:
        marking = self.mark()
        comparison = self.compare(marking)
        scores = [
            view.PupilScore(
                name=each.pupil,
                valid=each.measures["valid"],
                unsure=each.measures["unsure"],
                answers=each.measures["answers"],
                known=each.known,
                grade=each.grade,
                level=each.score.level if each.score else None,
                change=change_between(comparison.previous.get(each.pupil_id), each),
            )
            for each in comparison.results
        ]
        consistent = reliability([each.score for each in comparison.results if each.score])
        to_learn = self.marker.kind.to_learn(comparison.results)
        return view.QuizMarks(scores, _words(marking), list(marking.absent), consistent, to_learn)

    def compare(self, marking: Marking) -> Comparison:
        results = self.of_pupils(marking)
        quiz = None if self._taken else exported_from(self._gradebook, self.marker.forms, results)
        if quiz:
            results = [replace(each, sitting=self._sitting_of(quiz, each.sitting)) for each in results]
        return self._gradebook.compare(results, dated=self._terms.date is not None)

    def record(self, comparison: Comparison) -> None:
        """Keep the results, and with a quiz the terms that it was marked on. Raises if it has changed."""
        with self._gradebook.writing() as records:
            if not self._taken:
                self._admit(records, {result.pupil_id for result in comparison.results})
                self._gradebook.keep(records, comparison.results[0].sitting.id, comparison.results)
            records.lock_quizzes(each.quiz.id for each in self._taken)
            for each in self._taken:
                quiz = load_quiz(records, each.quiz.id)
                if not each.still_holds(quiz, quiz.papers(records)):
                    raise refusal("quiz_changed")
                own = [result for result in comparison.results if result.sitting.id == quiz.id]
                self._gradebook.keep(records, quiz.id, own, whole=True)
                self._on_terms(quiz).save(records)

    def report(self, marking: Marking, comparison: Comparison) -> Report:
        if not comparison.results:
            if self._taken:
                raise refusal("no_papers")
            raise BadInputError(Message("quiz.error_nothing_marked"), code="bad_answers")
        return build_report(marking, links_in(self._judge(), marking), comparison, self._gradebook.title)

    @cached_property
    def _stored(self) -> dict[str, Result]:
        """A quiz's earlier results, whose findings stand unless the judge is now to be asked otherwise."""
        asked = (self._terms.strictness, self._terms.exact_spelling)
        same = [
            each.quiz for each in self._taken if (each.quiz.strictness, each.quiz.exact_spelling) == asked
        ]
        return {
            result.pupil_id: result for quiz in same for result in self._gradebook.results(sitting=quiz.id)
        }

    def _on_terms(self, quiz: Quiz) -> Quiz:
        return replace(
            quiz,
            name=self._terms.name or quiz.name,
            grading=self.marker.grading,
            strictness=self._terms.strictness,
            exact_spelling=self._terms.exact_spelling,
        )

    def _in_quiz(self, result: Result, quiz: Quiz, paper: Paper) -> Result:
        old = self._stored.get(paper.pupil_id)
        if old and not old.tasks and any(found.code == NO_PICTURE for found in result.findings):
            # The first release kept the figures but no findings, and these cannot be found again.
            result = replace(result, measures=old.measures, tasks=(), findings=())
        sitting = self._sitting_of(quiz, result.sitting)
        return replace(
            result, sitting=sitting, deck=quiz.deck, pupil_id=paper.pupil_id, matched=paper.matched
        )

    def _sitting_of(self, quiz: Quiz, sitting: Sitting) -> Sitting:
        date = self._terms.date or datetime.date.fromtimestamp(quiz.created)
        return replace(sitting, id=quiz.id, name=self._terms.name or quiz.name, date=date.isoformat())

    def _admit(self, records: Records, marked: set[str]) -> None:
        """The files' new pupils join the class. One who was deleted meanwhile must not come back."""
        new = [pupil for pupil in self._whose.new if pupil.id in marked]
        school_class = self._gradebook.school_class(records).with_pupils(*new)
        if not marked <= school_class.everybody.keys():
            raise refusal("quiz_changed")
        self._gradebook.keep_class(records, school_class)


def _written(papers: Sequence[Paper]) -> dict[tuple[str, str], object]:
    return {(paper.id, paper.pupil_id): paper.words for paper in papers}


def _mark_of(verdict: Finding) -> view.WordMark:
    return _MARKS[state_of([verdict])]


def _words(marking: Marking) -> list[view.MarkedWord]:
    ui_language = marking.marker.ui_language
    words: dict[tuple[str, str], view.MarkedWord] = {}
    for own in marking.pupils.values():
        # No decision changes a repeat or a wrong letter.
        open_to_decision = {
            (each.place.card.id, each.verdict.lemmas[0]): (each.place.card, each.verdict, each.found)
            for each in own
            if each.place and each.found and each.verdict
            if each.verdict.code not in ("repeated", "wrong_letter")
        }
        for key, (card, said, found) in open_to_decision.items():
            is_spent = said.code == "stock_spent"
            first = view.MarkedWord(
                card=card.id,
                title=card.title.get(ui_language, card.id),
                word=said.word if marking.marker.kind.letter_binds else said.text,
                verdict="accept" if is_spent else said.verdict,
                decided=said.source == "human",
                pupils=0,
                reason=said.explained(marking.marker.language, ui_language),
                mark="right" if is_spent else _mark_of(said),
                judged=_mark_of(found),
            )
            word = words.get(key, first)
            words[key] = replace(word, pupils=word.pupils + 1, spent=word.spent + is_spent)
    return [words[key] for key in sorted(words)]
