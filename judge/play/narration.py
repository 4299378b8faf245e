"""A game told in words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from game import State, events
from game.claims import Claim, Status
from game.round import Round
from judge.messages import message
from judge.play.advice import Hint, hint_text
from judge.play.log import Entry, Log, Notice
from judge.play.pairs import about_people
from judge.play.view import card_number, handicap_notes, result

Kind = Status | Literal["round", "info", "move", "hint", "result"]


@dataclass(frozen=True)
class Line:
    """A sentence or two about `entry`, the log's `number`th. It quotes users, so show it as text."""

    number: int
    entry: Entry
    kind: Kind
    text: str


class Narrator:
    """Tells each entry of a growing log once, from the event at index `since`."""

    def __init__(self, log: Log, language: str, since: int = 0) -> None:
        self._language = language
        self._told = log.rewound(since)

    def news(self, log: Log) -> list[Line]:
        lines = []
        for entry in log.entries(after=self._told.size):
            before = self._told.game.state
            self._told = self._told.after([entry])
            lines += [Line(self._told.size, entry, kind, text) for kind, text in self._tell(entry, before)]
        return lines

    def _tell(self, entry: Entry, before: State) -> Iterator[tuple[Kind, str]]:
        game = self._told.game
        if isinstance(entry, Notice):
            key = f"play.notice_{entry.kind}" if entry.name else "play.notice_first_host"
            yield "info", message(self._language, key, name=entry.name)
        elif isinstance(entry, Hint):
            if before.round and entry.round == before.rounds:
                yield "hint", hint_text(entry, before, self._language)
        elif game.state.winners:
            yield "result", result(game, self._language, len(self._told.hints))
        else:
            yield from _Step(before, game.state, self._language).tell(entry)


class _Step:
    """The words for one event, found by comparing the table before and after it."""

    def __init__(self, before: State, after: State, language: str) -> None:
        self.before, self.after, self.language = before, after, language

    def say(self, key: str, pawn: int | None = None, **values: object) -> str:
        if pawn is None:
            return message(self.language, f"play.{key}", **values)
        who = self.after.settings.pawns[pawn]
        return about_people(who.people, self.language, f"play.{key}", name=who.name, **values)

    def tell(self, event: events.Event) -> Iterator[tuple[Kind, str]]:
        old, new = self.before.round, self.after.round
        if isinstance(event, events.Started):
            yield from self._opening(event)
        elif isinstance(event, events.Laid):
            yield "info", message(self.language, "referee.laid", count=len(event.cards))
        elif isinstance(event, events.TakenBack):
            yield "info", message(self.language, "referee.taken_back")
        elif isinstance(event, events.Rolled):
            key = "rolled_special" if event.roll == "special" else "rolled"
            turn, active = self.after.turn, self.after.active
            yield "round", self.say(key, active, turn=turn, letter=event.letter, roll=event.roll)
        elif old and new:
            yield from self._move(event, old, new)
            yield from self._claims_upset(event, old, new)
            yield from self._progress(old, new)

    def _opening(self, event: events.Started) -> Iterator[tuple[Kind, str]]:
        pawns = self.after.settings.pawns
        for again, draw in enumerate(event.draws):
            letters = ", ".join(f"{pawns[pawn].name} {letter}" for pawn, letter in draw)
            yield "info", self.say("drew_again" if again else "drew", letters=letters)
        if len(pawns) > 1:
            yield "info", self.say("begins", event.first)
        for note in handicap_notes(pawns, self.language):
            yield "info", note

    def _move(self, event: events.Event, old: Round, new: Round) -> Iterator[tuple[Kind, str]]:
        match event:
            case events.Passed(pawn, cause):
                yield "info", self.say(f"passed_{cause}", pawn)
            case events.Appealed(claim_id) if not old.claim(claim_id).appeal:
                yield "judging", self._claim(new.claim(claim_id), self.say("appeal_begun"))
            case events.Judged(claim_id) | events.Withdrawn(claim_id) if old.claim(claim_id).under_appeal:
                if claim_id not in new.tally.void:
                    yield self._appeal_ended(new.claim(claim_id))
            case events.Withdrawn(claim_id):
                yield "void", self._claim(new.claim(claim_id), self.say("void_withdrawn"))
            case events.Judged(claim_id) if claim_id not in new.tally.void:
                yield self._verdict(new.claim(claim_id))
            case events.Decided(claim_id) | events.Overruled(claim_id):
                was, claim = old.claim(claim_id), new.claim(claim_id)
                if claim != was:
                    act = "decided" if was.status == "unsure" else "overruled"
                    outcome = "accepted" if claim.status == "accepted" else "refused"
                    yield claim.status, self._claim(claim, self.say(f"{act}_{outcome}"))

    def _verdict(self, claim: Claim) -> tuple[Kind, str]:
        assert claim.verdict
        key = f"close_call_{claim.status}" if claim.decision is not None else f"verdict_{claim.status}"
        return claim.status, self._claim(claim, f"{self.say(key)} {claim.verdict.reason}".strip())

    def _appeal_ended(self, claim: Claim) -> tuple[Kind, str]:
        if not (claim.appeal and claim.appeal.verdict):
            return "void", self._claim(claim, self.say("appeal_dropped"))
        outcome = self.say(f"appeal_{claim.status}", reason=claim.appeal.verdict.reason)
        return claim.status, self._claim(claim, outcome)

    def _claims_upset(self, event: events.Event, old: Round, new: Round) -> Iterator[tuple[Kind, str]]:
        """D14, D18: a changed or late verdict can void other claims, or bring them back."""
        for claim in new.claims[: len(old.claims)]:
            was, now = old.tally.void.get(claim.id), new.tally.void.get(claim.id)
            if now and not was and not claim.withdrawn and claim.status != "slip":
                cause = now if now in ("repeated", "card_taken", "stock_spent") else "out_of_turn"
                yield "void", self._claim(claim, self.say(f"void_{cause}"))
            elif was and not now and claim.status in ("accepted", "refused", "unsure"):
                yield claim.status, self._claim(claim, self.say(f"stands_{claim.status}"))

    def _progress(self, old: Round, new: Round) -> Iterator[tuple[Kind, str]]:
        for pawn in new.order:
            if new.tries(pawn) > 1 and new.tally.out(pawn) and not old.tally.out(pawn):
                yield "info", self.say("out", pawn)
        roller = new.order[0]
        if old.tally.stage == "task" and new.tally.stage != "task" and not new.tally.squares(roller):
            yield (
                "info",
                self.say("task_failed", roller, named=new.tally.named[roller], goal=new.goal(roller)),
            )
        if old.tally.stage == "shared" and new.tally.stage == "review":
            yield "info", self.say("shared_over")
        for pawn in new.order:
            was, square = self.before.positions[pawn], self.after.positions[pawn]
            if square != was:
                key = "goes_back" if square < was else "moves"
                key = "finishes" if square == self.after.settings.length else key
                yield "move", self.say(key, pawn, square=square, count=square - was)

    def _claim(self, claim: Claim, outcome: str) -> str:
        card = card_number(self.after, claim.card)
        if self.after.round and self.after.round.tally.is_stock_word(claim):
            outcome += " " + self.say("stock_word")
        return self.say("claim", claim.pawn, number=claim.number, card=card, word=claim.word, outcome=outcome)
