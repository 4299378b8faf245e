"""A quiz's marks: scores, the teacher's decisions, the report, and the results in the gradebook."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from cards import Card
from cards.spreadsheet import fold
from judge.language import clean, get_language
from judge.quiz import view
from judge.quiz.findings import NO_PICTURE
from judge.quiz.gradebook import Comparison
from judge.quiz.history import Result
from judge.quiz.marking import Marking, mark
from judge.quiz.papers import Paper, as_answers
from judge.quiz.placing import Marker
from judge.quiz.pupil_names import pupil_key
from judge.quiz.quizzes import FindDeck, Quiz, load_quiz, refusal, unknown
from judge.quiz.reports.measures import links_in, outcome
from judge.quiz.reports.report import Report, build_report, on_equal_terms, results_of
from judge.quiz.settling import Decision
from judge.referee.local import LocalJudge
from judge.store import quizzes
from judge.store.database import Database


class Results:
    """Only `decide` and `record` write anything."""

    def __init__(self, database: Database, owner: str, find_deck: FindDeck, judge: LocalJudge) -> None:
        self._database = database
        self._owner = owner
        self._find_deck = find_deck
        self._judge = judge

    def read(self, quiz_id: str) -> tuple[Quiz, list[Paper]]:
        with quizzes.reading(self._database, self._owner) as records:
            quiz = load_quiz(records, quiz_id)
            return quiz, sorted(quiz.papers(records), key=lambda paper: fold(paper.pupil))

    def card(self, quiz_id: str, card_id: str) -> Card:
        quiz, _ = self.read(quiz_id)
        return self._card(quiz, card_id)

    def marks(self, quiz_id: str, ui_language: str | None) -> view.QuizMarks:
        marking, results = self._marked(*self.read(quiz_id), ui_language)
        scores = [
            view.PupilScore(
                name=each.pupil,
                valid=each.measures["valid"],
                unsure=each.measures["unsure"],
                answers=each.measures["answers"],
                known=each.measures.get("known", each.measures["valid"]),
                grade=each.grade,
            )
            for each in results
        ]
        return view.QuizMarks(scores, _words(marking), list(marking.absent))

    def decide(
        self, quiz_id: str, card_id: str, word: str, ui_language: str | None, *, accept: bool | None
    ) -> view.QuizMarks:
        """With None for `accept`, the decision on the word is taken back."""
        quiz, _ = self.read(quiz_id)
        ui_language = get_language(ui_language or quiz.recipe.language).code
        decision = Decision(self._card(quiz, card_id), clean(word), accept)
        quiz.gradebook(self._database).settle([decision], quiz.recipe.language, naming=quiz.recipe.naming)
        self.record(quiz_id)
        return self.marks(quiz_id, ui_language)

    def report(self, quiz_id: str, ui_language: str | None) -> tuple[Marking, Report]:
        quiz, papers = self.read(quiz_id)
        if not quiz.closed:
            raise refusal("quiz_open")
        marking, results = self._marked(quiz, papers, ui_language)
        if not results:
            raise refusal("no_papers")
        gradebook = quiz.gradebook(self._database)
        comparison = on_equal_terms(self._judge, marking, gradebook.compare(results), gradebook.rulings())
        return marking, build_report(marking, links_in(self._judge, marking), comparison, quiz.class_name)

    def of(self, quiz: Quiz, papers: Sequence[Paper]) -> list[Result]:
        return self._marked(quiz, papers, None)[1]

    def record(self, quiz_id: str) -> None:
        """Bring a closed quiz's results in the gradebook up to date with its papers."""
        while True:
            quiz, papers = self.read(quiz_id)
            if not quiz.closed:
                return
            gradebook = quiz.gradebook(self._database)
            results = self.of(quiz, papers)
            comparison = gradebook.compare(results) if results else Comparison([])
            with quizzes.writing(self._database, self._owner) as records:
                records.lock_quizzes([quiz.id])
                # A pupil who was deleted or renamed while the class was being marked must not come back.
                if load_quiz(records, quiz_id) == quiz and _marked_part(quiz.papers(records)) == _marked_part(
                    papers
                ):
                    gradebook.replace_sitting(records, quiz.id, comparison.results)
                    return

    def _card(self, quiz: Quiz, card_id: str) -> Card:
        card = quiz.cards(quiz.open_deck(self._find_deck)).get(card_id)
        if card is None:
            raise unknown("card")
        return card

    def _marked(
        self, quiz: Quiz, papers: Sequence[Paper], ui_language: str | None
    ) -> tuple[Marking, list[Result]]:
        gradebook = quiz.gradebook(self._database)
        stored = {pupil_key(each.pupil): each for each in gradebook.results(sitting=quiz.id)}
        deck = quiz.open_deck(self._find_deck)
        marker = Marker.of(deck, quiz.forms, ui_language=ui_language, grading=quiz.grading)
        kept = [found for result in stored.values() for found in result.findings]
        marking = mark(self._judge, marker, as_answers(quiz.forms, papers), gradebook.rulings(), kept=kept)
        if not marking.pupils:
            return marking, []
        date = datetime.date.fromtimestamp(quiz.created)
        matched = {paper.pupil: paper.matched for paper in papers}
        results = []
        for result in results_of(
            marking, links_in(self._judge, marking), name=quiz.name, date=date, sitting_id=quiz.id
        ):
            old = stored.get(pupil_key(result.pupil))
            if old and not old.tasks and any(found.code == NO_PICTURE for found in result.findings):
                # The first release kept the figures but no findings, and these cannot be found again.
                result = replace(result, measures=old.measures, tasks=(), findings=())
            results.append(replace(result, deck=quiz.deck, matched=matched[result.pupil]))
        return marking, results


def _marked_part(papers: Sequence[Paper]) -> set[object]:
    return {(paper.pupil, paper.matched, paper.words) for paper in papers}


def _words(marking: Marking) -> list[view.MarkedWord]:
    ui_language = marking.marker.ui_language
    words: dict[tuple[str, str], view.MarkedWord] = {}
    for own in marking.pupils.values():
        # No decision changes a repeat or a wrong letter.
        open_to_decision = {
            (each.place.card.id, each.verdict.lemmas[0]): (each.place.card, each.verdict)
            for each in own
            if each.place and each.verdict and outcome(each) not in ("repeats", "wrong_letters")
        }
        for key, (card, said) in open_to_decision.items():
            first = view.MarkedWord(
                card=card.id,
                title=card.title.get(ui_language, card.id),
                word=said.text if marking.marker.naming else said.word,
                verdict=said.verdict,
                decided=said.source == "human",
                pupils=0,
                reason=said.explained(ui_language),
            )
            word = words.get(key, first)
            words[key] = replace(word, pupils=word.pupils + 1)
    return [words[key] for key in sorted(words)]
