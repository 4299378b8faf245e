"""Asking a judge about one game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol, cast

from cards import Card, Deck
from cards.spots import turned
from game import Settings, State, events
from game.claims import Claim
from game.round import Round
from judge.language import get_language
from judge.protocol import SLIP_CODES, Judge, Question, Strictness, Suggestion, Verdict

SUGGESTIONS_PER_CARD = 20
_SPELLINGS_TRIED = 3
# Slips against the rules of play. Overruling one says nothing on whether the word suits the card.
RULE_CODES = frozenset({"wrong_letter", "repeated", "stock_spent"})


class GameJudge(Judge, Protocol):
    """A judge that can also take a ruling back."""

    def forget(self, card: Card, word: str, language: str) -> None:
        """Remove the ruling for this card and the word's lemma, if there is one."""


class Referee:
    """Any of its calls may be slow, and may raise `WordJudgeError`."""

    def __init__(self, judge: GameJudge, deck: Deck, settings: Settings) -> None:
        self._judge, self._deck, self._settings = judge, deck, settings
        self._strictness = cast(Strictness, settings.strictness)
        self._suggested: dict[str, tuple[str, list[Suggestion]]] = {}

    def verdict(self, round_: Round, claim: Claim, ui_language: str) -> events.Verdict:
        """On the claim, or with a close look if it is under appeal."""
        handicaps = self._settings.pawns[claim.pawn].handicaps
        stock_word = round_.tally.stock.get(claim.pawn)
        card = self._deck.card(claim.card)
        point = claim.appeal.point if claim.appeal else None
        question = Question(
            card=card,
            word=claim.word,
            language=self._settings.language,
            letter=None if "no_letter" in handicaps else round_.letter,
            # A later claim may already be accepted, but this one came first (D18).
            used=tuple(earlier.word for earlier in round_.tally.used if earlier.id < claim.id),
            strictness="lenient" if "lenient" in handicaps else self._strictness,
            ui_language=ui_language,
            exact_spelling=self._settings.exact_spelling and "spelling" not in handicaps,
            use_rulings=self._settings.use_rulings,
            stock_words=stock_word is None or stock_word.id > claim.id,
            point=turned(point, card.turns) if point else None,
        )
        verdict = self._judge.judge(question)
        if "spelling" in handicaps and verdict.code == "unknown_word":
            verdict = self._as_meant(question) or verdict
        return events.Verdict(
            outcome="slip" if verdict.code in SLIP_CODES else verdict.verdict,
            word=verdict.word,
            lemma=verdict.lemma,
            probability=float(verdict.probability),
            code=verdict.code,
            reason=verdict.reason,
            source=verdict.source,
            judge=verdict.judge,
            likely_word=verdict.likely_word,
            repeat_keys=tuple(sorted(get_language(question.language).repeat_keys(verdict.lemma))),
            stock=verdict.stock,
        )

    def _as_meant(self, question: Question) -> Verdict | None:
        """D20: the verdict on the likeliest spelling that suits the card, or else on the likeliest of all."""
        language = get_language(question.language)
        meant = [
            word
            for word in language.corrections(question.word)
            if question.letter in (None, language.letter_of(word)) and not language.is_vulgar(word)
        ]
        verdicts = [self._judge.judge(replace(question, word=word)) for word in meant[:_SPELLINGS_TRIED]]
        return max(verdicts, key=lambda verdict: verdict.verdict == "accept", default=None)

    def suggest(self, card: str, letter: str) -> list[Suggestion]:
        """Each card's latest answer is kept, as the computer, the hints and the review all ask for it."""
        known_letter, words = self._suggested.get(card, (None, []))
        if known_letter != letter:
            words = self._ask(card, letter)
            self._suggested[card] = letter, words
        return words

    def for_round(self, state: State) -> Callable[[str], list[Suggestion]]:
        return partial(self.suggest, letter=state.letter or "")

    def _ask(self, card: str, letter: str) -> list[Suggestion]:
        return self._judge.suggest(
            self._deck.card(card),
            self._settings.language,
            letter=letter,
            limit=SUGGESTIONS_PER_CARD,
            strictness=self._strictness,
        )

    def remember(self, state: State, claim: Claim) -> None:
        """Keep what people have ruled on the claim, unless this game is played without rulings."""
        verdict = claim.verdict
        if not self._settings.use_rulings or verdict is None or verdict.code in RULE_CODES:
            return
        card = self._deck.card(claim.card)
        language = self._settings.language
        accept = claim.status == "accepted"
        if claim.overruled or state.decided_by_people(claim):
            self._judge.remember(card, claim.word, language, accept=accept)
        else:  # An overrule was undone.
            self._judge.forget(card, claim.word, language)
            # If the verdict came from an earlier ruling, and not from the deck's own words, that is put back.
            if verdict.source == "human":
                now = self._judge.judge(Question(card, claim.word, language))
                if (now.source, now.verdict) != ("human", verdict.outcome):
                    self._judge.remember(card, claim.word, language, accept=accept)
        self._suggested.pop(claim.card, None)
