"""What a screen shows, as plain data: `dataclasses.asdict` makes it ready for JSON.

Names, titles, words and reasons come from users; a screen must show them as text.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cards import Deck
from cards.spots import turned
from game import Game, State
from game.claims import Appeal, AppealStatus, Claim, Status
from game.events import Laid, Place, Point, Roll
from game.round import Round
from game.settings import Handicap, Pawn
from game.state import Phase
from judge.decks.dealt import Blank
from judge.messages import message
from judge.play.daily import Challenge
from judge.play.pairs import about_people
from judge.play.referee import RULE_CODES
from judge.protocol import CLOSE_UPS


@dataclass(frozen=True)
class PawnView:
    """`square` includes the open round. In it, the pawn has `named` of `goal` cards and may still be
    refused `tries_left` times."""

    index: int
    name: str
    people: tuple[str, ...]
    computer: str | None
    square: int
    named: int
    goal: int
    tries_left: int
    may_move: bool
    passed: bool
    handicaps: tuple[Handicap, ...] = ()


@dataclass(frozen=True)
class CardView:
    """`taken_by` and `held_by` are pawns; `word` is what took the card or is being judged for it.
    At a real table, `place` is where it lies, if that was given with `lay`. `picture` is its id in the
    library, unless it is built in, and `look` changes when that is turned, by `turns` quarters in all.
    An `erased` one has no image, and is judged as a blank card."""

    number: int
    id: str
    title: str
    taken_by: int | None
    held_by: int | None
    word: str | None
    place: Place | None = None
    picture: str | None = None
    look: str = ""
    erased: bool = False
    turns: int = 0


@dataclass(frozen=True)
class AppealView:
    """The close-up is a square around `point`, whose `side` is a share of the picture's width.
    `reason` is the judge's answer to the appeal."""

    status: AppealStatus
    point: Point | None
    side: float
    reason: str


@dataclass(frozen=True)
class ClaimView:
    """`id` is for the session; `number` counts from 1 in each round, for people. `settled` means that the
    judge was unsure, and the claim has been decided since. `probability`, `code`, `reason` and `likely_word`
    are always the judge's. `stock` marks the one stock word that the pawn may score in the round."""

    id: int
    number: int
    pawn: int
    card: str
    card_number: int
    word: str
    status: Status
    settled: bool
    overruled: bool
    probability: float | None
    code: str
    reason: str
    likely_word: str | None = None
    stock: bool = False
    may_appeal: bool = False
    appeal: AppealView | None = None

    @property
    def breaks_a_rule(self) -> bool:
        """A slip that is no matter of opinion, so that allowing it is seldom meant."""
        return self.status == "slip" and self.code in RULE_CODES


@dataclass(frozen=True)
class TableView:
    """`version` counts events. `prompt` says who should do what. `unsure` is the id of a claim that people
    must decide. In the phase "review" they may overrule, and must close the round. In "setup",
    a real table's people lay the cards and roll; a `letter` is then one that is still in hand.
    `appeal` is the id of the claim whose appeal is open. `on_turn` is the one pawn whose task or answer
    it is, even while it waits for the judge. Until the round is `played_out`, a screen should give no word
    away, for a won appeal could let somebody play it."""

    version: int
    language: str
    phase: Phase
    turn: int
    round: int
    length: int
    active: int
    letter: str | None
    roll: Roll | None
    pawns: tuple[PawnView, ...]
    cards: tuple[CardView, ...]
    claims: tuple[ClaimView, ...]
    to_move: tuple[int, ...]
    unsure: int | None
    time_left: float | None
    clock_running: bool
    paused: bool
    winners: tuple[int, ...]
    overrules: int
    prompt: str
    hints: int = 0
    appeal: int | None = None
    on_turn: int | None = None
    played_out: bool = False

    def claim(self, claim_id: int) -> ClaimView:
        return next(claim for claim in self.claims if claim.id == claim_id)

    def claim_id(self, number: int | None) -> int | None:
        """Of the claim that people know by that number. For an unknown one, an id that no claim has."""
        if number is None:
            return None
        return next((claim.id for claim in self.claims if claim.number == number), 0)

    @property
    def people_to_move(self) -> list[int]:
        return [pawn for pawn in self.to_move if not self.pawns[pawn].computer]

    @property
    def latest_refusal(self) -> ClaimView | None:
        """The latest of people's words that is doubted or refused: the one that they would appeal."""
        of_people = (claim for claim in reversed(self.claims) if not self.pawns[claim.pawn].computer)
        return next((claim for claim in of_people if claim.status in ("unsure", "refused")), None)


def table_view(game: Game, deck: Deck, language: str, now: float, hints: int = 0) -> TableView:
    state, round_ = game.state, game.state.round
    time_left = state.time_left(now)
    unsure = _unsure(state)
    places = places_of(game)
    return TableView(
        version=len(game.events),
        language=game.settings.language,
        phase=state.phase,
        turn=state.turn,
        round=state.rounds,
        length=game.settings.length,
        active=state.active,
        letter=state.letter if state.phase != "over" else None,
        roll=round_.roll if round_ else None,
        pawns=tuple(_pawn(state, index) for index in range(len(state.squares))),
        cards=tuple(_card(state, deck, card, language, places.get(card)) for card in state.table if card),
        claims=tuple(_claim(state, deck, round_, claim) for claim in round_.claims) if round_ else (),
        to_move=state.to_move,
        unsure=unsure.id if unsure else None,
        time_left=time_left,
        clock_running=time_left is not None and bool(state.thinking),
        paused=state.paused,
        winners=state.winners,
        overrules=state.overrules,
        prompt=result(game, language, hints) if state.winners else _prompt(state, language),
        hints=hints,
        appeal=state.appeal.id if state.appeal else None,
        on_turn=on_turn(state),
        played_out=state.played_out,
    )


def places_of(game: Game) -> dict[str, Place | None]:
    """Where the cards of a real table lie, as far as it is known."""
    if not game.settings.referee:
        return {}
    laid = next((event for event in reversed(game.events) if isinstance(event, Laid)), Laid(()))
    return dict(zip(laid.cards, laid.places, strict=False))


def credit_of(game: Game, deck: Deck) -> str:
    """At a real table, the deck's artists are credited only while one of its cards is in sight."""
    if not game.settings.referee:
        return deck.credit
    return "" if {card.id for card in deck.cards}.isdisjoint(game.state.table) else deck.credit


def on_turn(state: State) -> int | None:
    """The one pawn whose task or answer it is, even while its word is being judged."""
    return state.round.tally.playing[0] if state.round and state.phase in ("task", "answers") else None


def moment_of(state: State) -> str:
    """Names what the game waits for. A move that was aimed at another moment is not what its maker meant."""
    pawn = on_turn(state)
    return f"{state.rounds}.{state.phase}" + ("" if pawn is None else f".{pawn}")


def card_number(state: State, card: str) -> int:
    return state.table.index(card) + 1


def result(game: Game, language: str, hints: int = 0) -> str:
    """Who won, and whether people overruled the judge (D16), took hints or had handicaps (D20)."""
    state, pawns = game.state, game.settings.pawns
    names = ", ".join(pawns[winner].name for winner in state.winners)
    key = "finished_alone" if len(pawns) == 1 else "won" if len(state.winners) == 1 else "won_together"
    text = about_people(
        pawns[state.winners[0]].people, language, f"play.{key}", names=names, count=state.turn
    )
    if isinstance(game, Challenge):
        text = message(language, "play.daily_over", squares=state.squares[0], length=game.settings.length)
    if hints:
        text += " " + message(language, "play.with_hints", count=hints)
    if state.overrules:
        text += " " + message(language, "play.with_overrules", count=state.overrules)
    return " ".join([text, *handicap_notes(pawns, language)])


def handicap_notes(pawns: Sequence[Pawn], language: str) -> list[str]:
    def listed(pawn: Pawn) -> str:
        return ", ".join(message(language, f"referee.handicap_{each}") for each in pawn.handicaps)

    return [
        message(language, "referee.with_handicap", name=pawn.name, handicaps=listed(pawn))
        for pawn in pawns
        if pawn.handicaps
    ]


def _unsure(state: State) -> Claim | None:
    """People decide only after its appeal."""
    doubted = (claim for claim in state.open_claims if claim.status == "unsure")
    return next((claim for claim in doubted if not claim.under_appeal), None)


def _pawn(state: State, index: int) -> PawnView:
    pawn, round_ = state.settings.pawns[index], state.round
    return PawnView(
        index=index,
        name=pawn.name,
        people=pawn.people,
        computer=pawn.computer,
        square=state.positions[index],
        named=round_.tally.named[index] if round_ else 0,
        goal=round_.goal(index) if round_ else 0,
        tries_left=round_.tries(index) - round_.tally.refusals[index] if round_ else 0,
        may_move=index in state.to_move,
        passed=round_ is not None and index in round_.tally.passed,
        handicaps=pawn.handicaps,
    )


def _card(state: State, deck: Deck, card: str, language: str, place: Place | None) -> CardView:
    taken = state.round.tally.taken.get(card) if state.round else None
    held = state.round.tally.held.get(card) if state.round else None
    claim = taken or held
    shown = deck.card(card)
    erased = isinstance(shown, Blank)
    return CardView(
        number=card_number(state, card),
        id=card,
        title=shown.title.get(language) or card,
        taken_by=taken.pawn if taken else None,
        held_by=held.pawn if held else None,
        word=claim.word if claim else None,
        place=place,
        picture=None if shown.things or erased else shown.fingerprint,
        look="" if shown.things else shown.look,
        erased=erased,
        turns=shown.turns,
    )


def _claim(state: State, deck: Deck, round_: Round, claim: Claim) -> ClaimView:
    verdict = claim.verdict
    return ClaimView(
        id=claim.id,
        number=claim.number,
        pawn=claim.pawn,
        card=claim.card,
        card_number=card_number(state, claim.card),
        word=claim.word,
        status=round_.tally.status(claim),
        settled=claim.decision is not None,
        overruled=claim.overruled,
        probability=verdict.probability if verdict else None,
        code=verdict.code if verdict else "",
        reason=verdict.reason if verdict else "",
        likely_word=verdict.likely_word if verdict else None,
        stock=round_.tally.is_stock_word(claim),
        may_appeal=state.appeal_obstacle(claim) is None,
        appeal=_appeal(claim.appeal, deck.card(claim.card).turns) if claim.appeal else None,
    )


def _appeal(appeal: Appeal, turns: int) -> AppealView:
    reason = appeal.verdict.reason if appeal.verdict else ""
    point = turned(appeal.point, turns) if appeal.point else None
    return AppealView(appeal.status, point, max(CLOSE_UPS), reason)


def _prompt(state: State, language: str) -> str:
    round_ = state.round
    if round_ is None:
        key = "referee.prompt_roll" if any(state.table) else "referee.prompt_cards"
        return message(language, key, names=state.settings.pawns[state.active].name)

    def say(key: str, **values: object) -> str:
        return message(language, f"play.prompt_{key}", letter=round_.letter, **values)

    if claim := state.appeal:
        name = state.settings.pawns[claim.pawn].name
        card = card_number(state, claim.card)
        return say(f"appeal_{claim.appeal_status}", names=name, word=claim.word, card=card)
    if unsure := _unsure(state):
        return say("unsure", word=unsure.word, card=card_number(state, unsure.card))
    if state.phase == "review":
        return say("finish" if state.settings.length in state.positions else "review")
    if not state.to_move:
        return say("judging")
    pawns, first = state.settings.pawns, state.to_move[0]
    names = ", ".join(pawns[pawn].name for pawn in state.to_move)
    if all(pawns[pawn].computer for pawn in state.to_move):
        return say("computer", names=names)
    count = round_.goal(first) - round_.tally.named[first]
    unbound = ", ".join(pawns[pawn].name for pawn in state.to_move if "no_letter" in pawns[pawn].handicaps)
    if unbound and not round_.shared:
        return message(language, f"referee.prompt_{state.phase}_no_letter", names=names, count=count)
    key = f"play.prompt_{state.phase}"
    text = about_people(pawns[first].people, language, key, names=names, count=count, letter=round_.letter)
    return f"{text} {message(language, 'referee.any_letter', names=unbound)}" if unbound else text
