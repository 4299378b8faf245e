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
    """A piece on the track, played by a person, a pair or the computer."""

    index: int
    """Its place in `pawns`, from 0. Moves and other fields name a pawn by it."""
    name: str
    """Its player's name, or a pair's."""
    people: tuple[str, ...]
    """The names of those who play it."""
    computer: str | None
    """The computer's level, or null for people."""
    square: int
    """Where it stands, of `length`. The open round is included."""
    named: int
    """How many cards it has named in this round."""
    goal: int
    """How many cards it is to name in this round."""
    tries_left: int
    """How many more times it may be refused in this round."""
    may_move: bool
    """It is in `to_move`."""
    passed: bool
    """It has passed in this round."""
    handicaps: tuple[Handicap, ...] = ()
    """What makes the game easier for it."""


@dataclass(frozen=True)
class CardView:
    """A card that lies face up."""

    number: int
    """Its number on the table, from 1, which a `claim` takes."""
    id: str
    """The card's id, by which its image is fetched."""
    title: str
    """Its title, or its id if it has none. Print it during play only with the option `show_titles`."""
    taken_by: int | None
    """The pawn that took it in this round, or null."""
    held_by: int | None
    """The pawn that holds it while a verdict is open, or null."""
    word: str | None
    """The word that took it or is being judged for it, or null."""
    place: Place | None = None
    """At a real table, its four corners as they were given with `lay`; otherwise null."""
    picture: str | None = None
    """Its id in the library; null for a built-in or erased one."""
    look: str = ""
    """Changes when its picture is turned, so that a screen can fetch it again; empty for a built-in one."""
    erased: bool = False
    """Its picture is gone. It has no image, and is judged as a blank card."""
    turns: int = 0
    """The quarter turns clockwise by which its picture has been turned in all."""


@dataclass(frozen=True)
class AppealView:
    """A player's showing the judge where a word is."""

    status: AppealStatus
    """It is `pointing` until the point is sent."""
    point: Point | None
    """`[x, y]`, as shares of the picture from its top left; null until it is sent."""
    side: float
    """The close-up is a square around `point`, moved inside the picture. This is its side, as a share of
    the picture's width."""
    reason: str
    """The judge's answer to the appeal; empty until then."""


@dataclass(frozen=True)
class ClaimView:
    """A word that was said for a card.

    `probability`, `code`, `reason` and `likely_word` stay the judge's, also once people have decided.
    """

    id: int
    """What moves give as `claim`."""
    number: int
    """Counts from 1 in each round, for people."""
    pawn: int
    """The pawn that said it."""
    card: str
    """The card's id."""
    card_number: int
    """The card's `number` on the table."""
    word: str
    """The word. It comes from a user, so show it as text."""
    status: Status
    """What counts. `unsure` waits for people to `decide`, a `slip` costs no try, and a `void` claim no
    longer has any effect."""
    settled: bool
    """The judge was unsure, and the claim has been decided since."""
    overruled: bool
    """People changed its verdict."""
    probability: float | None
    """That the word relates to the picture; null until it is judged."""
    code: str
    """The verdict's code; empty until it is judged."""
    reason: str
    """The judge's sentence, in the game's `ui_language`; empty until it is judged."""
    likely_word: str | None = None
    """For a misspelt word or one of the other language, what was probably meant; otherwise null."""
    stock: bool = False
    """It is the one stock word that the pawn may score in the round."""
    may_appeal: bool = False
    """Its own seat may `appeal` it now."""
    appeal: AppealView | None = None
    """Its appeal, or null."""

    @property
    def breaks_a_rule(self) -> bool:
        """A slip that is no matter of opinion, so that allowing it is seldom meant."""
        return self.status == "slip" and self.code in RULE_CODES


@dataclass(frozen=True)
class TableView:
    """The cards, the pawns and the open round."""

    version: int
    """Rises with every change."""
    language: str
    """The language of the words."""
    phase: Phase
    """What the game is doing.

    `setup`: only at a real table, the game waits for the cards and the roll.

    `task`: the `active` pawn names `roll` cards, with words that start with `letter`.

    `answers`: the task is over, and each of the others gets one try at a card that is left.

    `shared`: the star was rolled, and everybody races for three cards.

    `review`: nobody is to move. Verdicts can be overruled until somebody sends `close`.

    `over`: `winners` lists the pawns that won.
    """
    turn: int
    """The turn's number, from 1."""
    round: int
    """The round's number, from 1. A turn may have several."""
    length: int
    """The squares to the finish."""
    active: int
    """The pawn whose turn it is."""
    letter: str | None
    """The tile that words must start with, or null. In `setup`, one that is still in hand."""
    roll: Roll | None
    """How many cards the task is, or `special` for the star; null outside a round."""
    pawns: tuple[PawnView, ...]
    """The pieces on the track."""
    cards: tuple[CardView, ...]
    """The cards that lie face up."""
    claims: tuple[ClaimView, ...]
    """This round's words, in the order in which they came."""
    to_move: tuple[int, ...]
    """The pawns that may claim or pass."""
    unsure: int | None
    """The id of a claim that people must `decide`, or null. Its pawn and the round's end wait for that."""
    time_left: float | None
    """The seconds left for the task; null if no time limit applies."""
    clock_running: bool
    """`time_left` is running down."""
    paused: bool
    """The host has stopped every clock."""
    winners: tuple[int, ...]
    """The pawns that won; empty until it is over."""
    overrules: int
    """How many verdicts people have changed in this match."""
    prompt: str
    """A sentence that says who should do what."""
    hints: int = 0
    """How many hints were taken in this match."""
    appeal: int | None = None
    """The id of the claim whose appeal is open, or null."""
    on_turn: int | None = None
    """The one pawn whose task or answer it is, even while it waits for the judge; otherwise null."""
    played_out: bool = False
    """The round cannot reopen. In `review`, give no word away until then, for a won appeal could let
    somebody play it."""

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
