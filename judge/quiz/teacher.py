"""What a teacher does, by command or by route: composing, repeating, practising, opening and marking."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cards import Deck
from judge.decks import DEFAULT_DECK, deck_label
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message
from judge.protocol import Strictness
from judge.quiz import view
from judge.quiz.corrections import Corrections
from judge.quiz.findings import Progress
from judge.quiz.follow_up import forms_to_repeat, next_form, practice_form
from judge.quiz.forms import Difficulty, Form, Recipe, kind_named
from judge.quiz.gradebook import Gradebook
from judge.quiz.grading import Grading
from judge.quiz.history import Result
from judge.quiz.kinds.kind import GetJudge, Materials
from judge.quiz.next_unit import make_next_unit
from judge.quiz.papers import as_answers, as_asked
from judge.quiz.pictures import StandIn, drawable, pictures_of
from judge.quiz.quizzes import OF_A_CLASS, FindDeck, Quiz, class_quizzes, new_token, quizzes_on, refusal
from judge.quiz.register import Register
from judge.quiz.results import Results, Taken, Terms
from judge.quiz.sheets.answers import AnswerSet, read_answers
from judge.quiz.sheets.by_class import by_class
from judge.quiz.units import Unit, Units
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

MAX_QUIZZES = 5000
MAX_STORED_FORMS = 10_000
_SITTINGS_SAMPLED = 50
# A quiz's id, and the token that admits to it.
Opened = tuple[str, str]


@dataclass(frozen=True)
class Order:
    """New forms as a teacher asks for them. What is None is left to the kind of quiz, or to chance."""

    kind: str
    language: str | None = None
    deck: str | None = None
    unit: str | Sequence[str] | None = None
    seed: int | None = None
    cards: int | None = None
    words: int | None = None
    time_limit: int | None = None
    forms: int = 1
    letters: Sequence[str] = ()
    strictness: Strictness = "normal"
    exact_spelling: bool = False
    hints: bool = False
    difficulty: Difficulty = "normal"
    voice: bool = False

    def __post_init__(self) -> None:
        given = {name: getattr(self, name) for name in ("unit", "words", "letters", "hints", "voice")}
        given["difficulty"] = self.difficulty != "normal"
        for option, value in given.items():
            if value and option not in kind_named(self.kind).options:
                kind = Message(f"report.kind_{self.kind}")
                problem = Message("quiz.error_kind_option", kind=kind, option=option)
                raise BadInputError(problem, code="invalid_request")
        if self.unit and self.deck:
            raise BadInputError(Message("quiz.error_unit_and_deck"), code="invalid_request")

    def recipe(self, deck: Deck) -> Recipe:
        kind = kind_named(self.kind)
        languages = {self.language} if self.language else kind.languages_in(deck)
        if len(languages) != 1:
            raise BadInputError(Message("quiz.error_which_language"))
        return Recipe(
            language=languages.pop(),
            seed=secrets.randbelow(1_000_000) if self.seed is None else self.seed,
            tasks=kind.default_tasks if self.cards is None else self.cards,
            words=Recipe.words if self.words is None else self.words,
            seconds=self.time_limit,
            variants=self.forms,
            letters=tuple(self.letters),
            strictness=self.strictness,
            exact_spelling=self.exact_spelling,
            kind=self.kind,
            hints=self.hints,
            difficulty=self.difficulty,
            voice=self.voice,
        )


def kind_ordered(level: str | None, *, naming: bool) -> str:
    """The kind that a command's or a request's options ask for."""
    if level and naming:
        raise BadInputError(Message("level.error_two_kinds"), code="invalid_request")
    if level:
        return {"choose": "level", "name": "level_naming"}[level]
    return "naming" if naming else "letters"


class Teacher:
    """One owner. One who is `limited`, as any caller of a service is, can store only so many forms."""

    def __init__(
        self, database: Database, owner: str, find_deck: FindDeck, judge: GetJudge, *, limited: bool = True
    ) -> None:
        self.database = database
        self.owner = owner
        self.find_deck = find_deck
        self.register = Register(database, owner)
        self._deck_named = partial(find_deck, owner)
        self.units = Units(database, owner, self._deck_named)
        self._corrections = Corrections(self.units, self._deck_named)
        self.judge = judge
        self._limited = limited

    def gradebook(self, class_name: str | None = None) -> Gradebook:
        return Gradebook(self.database, self.owner, class_name)

    def forms(self, limit: int | None = None) -> list[view.FormSummary]:
        """By their codes; with a `limit`, only that many of the newest."""
        with self.gradebook().reading() as records:
            forms = records.newest(quizzes.forms, Form, limit=limit)
        return [_summary(form) for form in sorted(forms, key=lambda form: form.code)]

    def quizzes(self, limit: int | None = None, before: float | None = None) -> list[view.QuizInfo]:
        with self.gradebook().reading() as records:
            return [quiz.info for quiz in class_quizzes(records, limit, before)]

    def pictures(self, forms: Sequence[Form], deck: str | None = None) -> Deck:
        """The forms' own, or those in another `deck`. Raises unless every one is there."""
        if deck or not forms:
            found = self._deck_named(deck or DEFAULT_DECK)
        else:
            found = pictures_of(forms, forms[0].deck, self._deck_named)
            is_lacking = any(isinstance(card, StandIn) for card in found.cards)
            if is_lacking and not any(task.deck for form in forms for task in form.tasks):
                found = self._deck_named(forms[0].deck)  # Its own error says better what is missing.
        for form in forms:
            drawable(form.cards(found))
        return found

    def compose(
        self, order: Order, progress: Progress | None = None, gradebook: Gradebook | None = None
    ) -> tuple[list[Form], list[Message]]:
        """The forms, which are stored, and what the teacher should know about them.

        `gradebook` is that of the class that they are for.
        """
        source = order.deck or DEFAULT_DECK
        deck = self._deck_named(source)
        recipe = order.recipe(deck)
        unit = () if order.unit is None else self.units.tasks(order.unit, recipe.language)
        made_before = self.gradebook().made_before(recipe, deck)
        materials = replace(
            self._materials(deck, source, gradebook), unit=unit, made_before=made_before, progress=progress
        )
        forms, notes = kind_named(order.kind).compose(recipe, materials)
        if order.unit is not None:
            notes += self.units.notes(order.unit, recipe.language)
        if forms != made_before:
            self._keep(forms, deck)
        return forms, notes

    def repeat(self, gradebook: Gradebook, taken: Sequence[Form], deck: Deck) -> list[tuple[Form, list[str]]]:
        """Parallel forms, each with pupils of the class who have not had it."""
        with gradebook.reading() as records:
            pupils = gradebook.school_class(records).pupils
            had = {pupil.name: gradebook.forms_had(records, pupil.id) for pupil in pupils}
        first = taken[0]
        if first.kind.taught:
            forms = self._corrections.forms(taken) or forms_to_repeat(
                self.judge, deck, taken, gradebook.forms(), had.values()
            )
        else:
            recipe = replace(first.recipe, seed=secrets.randbelow(10**9))
            forms, _ = first.kind.compose(recipe, self._materials(deck, first.deck, gradebook))
        self._keep(forms)
        given: dict[str, str] = {}
        for name, codes in had.items():
            given[name] = next_form(forms, codes, given.values()).code
        return [(form, [name for name in given if given[name] == form.code]) for form in forms]

    def practise(self, gradebook: Gradebook, results: Sequence[Result], like: Recipe | None = None) -> Form:
        """A form, which is stored, of what was missed in these results."""
        form = practice_form(results, gradebook.rulings(), self._corrections, like)
        self.pictures([form])
        self._keep([form])
        return form

    def exercise(self, pupil_id: str) -> Opened:
        """From all of the pupil's results, in place of their earlier exercise."""
        school_class, pupil = self.register.find_pupil(pupil_id)
        gradebook = self.register.gradebook(school_class.name)
        results = gradebook.results(pupil=pupil.id)
        form = practice_form(results, gradebook.rulings(), self._corrections)
        self.pictures([form])
        return self.open(replace(Quiz.new(gradebook, [form], form.deck), id=pupil.id, exercise=True))

    def next_unit(self, pupil_id: str) -> Unit:
        school_class, pupil = self.register.find_pupil(pupil_id)
        return make_next_unit(self.units, self.register.gradebook(school_class.name), pupil=pupil.id)[0]

    def create(
        self, tasks: Order | str, *, deck: str | None, name: str, class_name: str, grading: Grading
    ) -> Opened:
        """Open a quiz on new forms, or on a stored form or family, perhaps with another `deck`."""
        name = _one_line(name)
        gradebook = self.gradebook(_one_line(class_name) or None)
        with gradebook.reading() as records:
            _check_room(records)
        if isinstance(tasks, Order):
            forms, _ = self.compose(tasks, gradebook=gradebook)
            deck = tasks.deck or DEFAULT_DECK
        else:
            forms = gradebook.find_forms(tasks)
            self.pictures(forms, deck)
        return self.open(
            replace(Quiz.new(gradebook, forms, deck or forms[0].deck), name=name, grading=grading)
        )

    def open(self, quiz: Quiz) -> Opened:
        token = new_token()
        with self.gradebook().writing() as records:
            if not quiz.exercise:
                _check_room(records)
            replace(quiz, join_hash=hashed(token)).save(records)
        return quiz.id, token

    def taken_on(self, gradebook: Gradebook, forms: Sequence[Form]) -> list[Taken]:
        """For each form, the class's latest quiz with a paper on it. Raises if there is none at all."""
        latest: dict[str, Taken] = {}
        with gradebook.reading() as records:
            for form in forms:
                for quiz in quizzes_on(records, gradebook, form):
                    papers = quiz.papers(records)
                    if any(paper.form == form.code for paper in papers):
                        latest[quiz.id] = Taken(quiz, papers)
                        break
        if not latest:
            raise NotFoundError(Message("quiz.no_papers", form=", ".join(form.code for form in forms)))
        return list(latest.values())

    def mark_papers(self, taken: Sequence[Taken], terms: Terms, deck: str | None = None) -> Results:
        """The whole of each quiz, whether its papers were written in a terminal or in browsers."""
        gradebook = taken[0].quiz.gradebook(self.database)
        forms = list({form.code: form for each in taken for form in each.quiz.forms}.values())
        papers = [paper for each in taken for paper in each.papers]
        answers = as_answers(forms, papers)
        forms = as_asked(forms, papers)
        if deck:
            pictures = self.pictures(forms, deck)
        else:
            pictures = pictures_of(forms, taken[0].quiz.deck, self._deck_named)
        seen = set()
        for paper in papers:
            if paper.pupil_id in seen:
                codes = ", ".join(form.code for form in forms)
                raise BadInputError(Message("quiz.error_two_papers", pupil=paper.pupil, forms=codes))
            seen.add(paper.pupil_id)
        return Results(gradebook, self.judge, pictures, forms, answers, terms, taken=taken)

    def classes_in(
        self, files: Sequence[Path], class_name: str | None
    ) -> list[tuple[Gradebook, AnswerSet | None]]:
        """Each class that the files hold, with its own answers."""
        named = self.gradebook(class_name)
        if not files:
            return [(named, None)]
        parts = by_class(read_answers(files), named.title, [each.name for each in self.register.classes()])
        return [(self.register.gradebook(name), own) for name, own in parts.items()]

    def mark(
        self,
        gradebook: Gradebook,
        forms: Sequence[Form],
        files: Sequence[Path],
        terms: Terms,
        deck: str | None,
        answers: AnswerSet | None = None,
    ) -> Results:
        """Files, or this class's `answers` in them; with none, the papers last written on the `forms`."""
        if files:
            answers = answers or read_answers(files)
            forms = forms or gradebook.forms_named_in(answers)
            pictures = self._pictures_to_mark(forms, deck, answers)
            sources = [str(path) for path in files]
            return Results(gradebook, self.judge, pictures, forms, answers, terms, sources=sources)
        if not forms:
            raise BadInputError(Message("quiz.error_no_answers"))
        return self.mark_papers(self.taken_on(gradebook, forms), terms, deck)

    def _pictures_to_mark(self, forms: Sequence[Form], deck: str | None, answers: AnswerSet) -> Deck:
        """Where the form holds the right answers, it can be marked on a computer that lacks its pictures."""
        try:
            return self.pictures(forms, deck)
        except BadInputError:
            if deck or not forms or forms[0].kind.needs_pictures:
                raise
        answers.notes.append(Message("quiz.naming_without_pictures"))
        return pictures_of(forms, forms[0].deck, lambda missing: Deck(missing, ()))

    def _materials(self, deck: Deck, source: str, gradebook: Gradebook | None) -> Materials:
        book = gradebook or self.gradebook()
        return Materials(
            deck, source, self.judge, of_class=lambda kind: book.results(kind=kind), of_school=self._sampled
        )

    def _sampled(self, kind: str) -> list[Result]:
        """Results from all classes. A sitting's id is random, so the first ones are a fair sample."""
        with self.gradebook().reading() as records:
            sittings = records.values(quizzes.results, "sitting", kind=kind)[:_SITTINGS_SAMPLED]
            return [
                result
                for sitting in sittings
                for result in records.find(quizzes.results, Result, kind=kind, sitting=sitting)
            ]

    def _keep(self, forms: Sequence[Form], deck: Deck | None = None) -> None:
        gradebook = self.gradebook()
        with gradebook.reading() as records:
            stored = records.count(quizzes.forms)
        if not self._limited or stored < MAX_STORED_FORMS:
            gradebook.keep_forms(forms, deck)


def _summary(form: Form) -> view.FormSummary:
    recipe = form.recipe
    size = (recipe.tasks, recipe.words, recipe.seconds)
    return view.FormSummary(
        form.code,
        recipe.language,
        deck_label(form.deck),
        *size,
        kind=recipe.kind,
        for_practice=recipe.practice,
    )


def _check_room(records: Records) -> None:
    if records.count(quizzes.quizzes, OF_A_CLASS) >= MAX_QUIZZES:
        raise refusal("too_many_quizzes", most=MAX_QUIZZES)


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line.isprintable():
        raise BadInputError(Message("quiz.error_bad_title"), code="bad_quiz")
    return line
