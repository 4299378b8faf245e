"""An online game as one caller may see it. Nothing here tells the seed, the pile or the bag."""

from dataclasses import dataclass
from typing import Literal

from judge.play.advice import MissedWord
from judge.play.narration import Kind
from judge.play.options import OptionsView
from judge.play.view import TableView

GameStatus = Literal["lobby", "playing", "over"]


@dataclass(frozen=True)
class SeatView:
    """One player's place at a game."""

    name: str
    """The player's name."""
    pawn: int | None
    """The index of their pawn; null in the lobby. Above four people, two seats share one."""
    computer: str | None
    """The computer's level, or null for a person."""
    yours: bool
    """The caller's token holds this seat."""
    vacant: bool = False
    """Its person has left the match. Whoever joins under its name plays on in it."""


@dataclass(frozen=True)
class You:
    """What the caller is to this game."""

    host: bool
    """The caller may make the host's moves."""
    pawns: tuple[int, ...]
    """The indexes of the pawns that the caller plays."""
    close_in: float | None
    """The seconds until the caller may `close` the round; null if waiting will not help."""


@dataclass(frozen=True)
class LogLine:
    """Something that happened in the match."""

    version: int
    """The state's `version` that it led to."""
    kind: Kind
    """For styling: a claim's status, or what else the line is about."""
    text: str
    """A sentence or two. It quotes users, so show it as text."""


@dataclass(frozen=True)
class HintView:
    """A hint that is still of use."""

    pawn: int
    """The index of the pawn that took it."""
    card_number: int
    """The `number` of the card that it is about."""
    text: str
    """The hint as a sentence."""


@dataclass(frozen=True)
class GameState:
    """A game as one caller may see it, which is never the seed, the draw pile or the bag.

    Names, words and log lines come from users, so show them as text. Seconds are as of the answer; count
    them down yourself.
    """

    id: str
    """The game's id."""
    version: int
    """Rises with every change. Drop a state that is older than the one you have."""
    status: GameStatus
    """A game waits in the `lobby` until the host sends `start`."""
    match: int
    """1, and one more after each rematch."""
    ui_language: str
    """The language of the prompt, titles and log. A verdict's `reason` stays in the game's."""
    options: OptionsView
    """What was agreed."""
    credit: str
    """The deck's credit, to be shown with the cards; it may be empty."""
    seats: tuple[SeatView, ...]
    """Who plays which pawn, in the order of turns."""
    you: You
    """What the caller is to this game."""
    join_url: str | None
    """The join link, for the host's token and the join token; otherwise null."""
    silence_left: tuple[float | None, ...]
    """For each pawn, the seconds until it passes by itself, or null."""
    table: TableView | None
    """The cards, pawns and claims; null in the lobby."""
    hint: HintView | None
    """The open hint, or null."""
    things: dict[str, tuple[str, ...]]
    """What each built-in card on the table shows, by its id, for screen readers."""
    log: tuple[LogLine, ...]
    """The match in sentences: the last 500 lines, or those after `since`."""
    moment: str
    """Names what the game waits for. Send it back with a move."""
    host_away: bool
    """There has been no request or open stream from the host's token or the API key for 45 seconds. Any
    seat may then `resume`, `decide` or `take_over`. The host's next request ends it."""
    host_away_in: float | None
    """The seconds until `host_away` turns true; null for the host."""
    day: str | None
    """A daily challenge's day, as `2026-03-01`; otherwise null."""
    in_terminal: bool
    """A terminal is playing it. It can be read and followed, and moves get `in_terminal` until the move
    `take_over` or a new host token takes it from there."""
    alphabet: tuple[str, ...] = ()
    """At a real table, the letters that people may draw; otherwise empty."""


@dataclass(frozen=True)
class GameSummary:
    """A game in a list."""

    id: str
    """The game's id."""
    number: int
    """What people and commands call it. When a terminal's game goes on with `rematch` or `reopen`, it gets
    a new number; its finished match keeps the old one, under a new `id`."""
    status: GameStatus
    """Whether it has begun and ended."""
    language: str
    """The language of the words."""
    deck: str
    """The deck's name."""
    players: tuple[str, ...]
    """The people's names."""
    created: float
    """When it was made, in seconds since 1970."""
    updated: float
    """When it last changed, in seconds since 1970."""
    day: str | None
    """A daily challenge's day, as `2026-03-01`; otherwise null."""
    in_terminal: bool
    """A terminal is playing it."""


@dataclass(frozen=True)
class NewGame:
    """A game with its tokens. Only their hashes are stored, so a lost token cannot be shown again."""

    id: str
    """The game's id."""
    token: str
    """The host's token: it watches, moves for its own seats, makes the host's moves and deletes the game."""
    join_token: str
    """For guests: it joins the lobby, takes a vacant seat and watches."""
    join_url: str
    """`SITE/#join=ID.TOKEN`, on the service's own page. A front end with its own page makes a link from
    `id` and `join_token`."""
    state: GameState
    """The game as the host sees it."""


@dataclass(frozen=True)
class NewSeat:
    """The seats that were taken."""

    token: str
    """The seat token: it watches, and moves for those seats."""
    state: GameState
    """The game as that token sees it."""


@dataclass(frozen=True)
class Review:
    """Good words that nobody said in a round."""

    round: int
    """The round's number."""
    missed: tuple[MissedWord, ...]
    """The words; empty until the round is over."""
    text: str
    """The same as a sentence."""


@dataclass(frozen=True)
class DailyState:
    """One player's challenge of one day."""

    day: str
    """As `2026-03-01`."""
    language: str
    """The language of the words."""
    player: str
    """The player's name."""
    status: Literal["open", "playing", "finished"]
    """It is `open` until it is begun."""
    game: str | None
    """The id of the game that it is played as, while that is kept; otherwise null."""
    length: int
    """The most squares that can be had."""
    squares: int | None
    """The score, once it is finished; otherwise null."""
    result: str | None
    """Once it is finished, a text to share that gives no card or word away, in `ui_language`."""
    streak: int
    """The player's days in a row, until today, that were finished on their day."""


@dataclass(frozen=True)
class Rival:
    """The finished games of one person against the computer at one level."""

    level: str
    """The computer's level."""
    played: int
    """How many were played."""
    won: int
    """How many the person won."""


@dataclass(frozen=True)
class Best:
    """A personal best. Only games with the standard rules, no hint and no overrule count."""

    level: str | None
    """The computer's level, or null for playing alone."""
    length: int
    """The track's squares."""
    turns: int
    """The fewest turns in which it was won."""


@dataclass(frozen=True)
class DailyStatistics:
    """The daily challenges in one language."""

    played: int
    """How many were finished."""
    average: float
    """Their mean score, in squares."""
    length: int
    """The most squares that can be had."""
    best: int | None
    """The best score of a day with no hint and no overrule; null if there is none."""
    best_day: str | None
    """The day of `best`, as `2026-03-01`."""
    streak: int
    """The days in a row, until today, that were finished on their day."""
    longest_streak: int
    """The longest such run."""


@dataclass(frozen=True)
class LanguageStatistics:
    """The matches in one language."""

    language: str
    """The language of the words."""
    games: int
    """How many were begun."""
    finished: int
    """How many were finished."""
    rivals: list[Rival]
    """The record against each level of the computer."""
    bests: list[Best]
    """The fewest turns, for each track and opponent."""
    daily: DailyStatistics | None
    """The daily challenges; null if there are none."""
    words: dict[str, int]
    """How often each lemma has taken a card, the most used first."""


@dataclass(frozen=True)
class Match:
    """One match. A finished one's result, with its players' names and words, outlives its game."""

    game: str
    """The game's id, by which it can be erased."""
    number: int
    """What people and commands call the game."""
    played: float
    """When, in seconds since 1970."""
    language: str
    """The language of the words."""
    day: str | None
    """A daily challenge's day, as `2026-03-01`; otherwise null."""
    finished: bool
    """It was played to its end."""
    length: int
    """The squares to the finish."""
    pawns: list[str]
    """The pawns' names."""
    squares: list[int]
    """The square that each of `pawns` reached."""


@dataclass(frozen=True)
class Statistics:
    """The matches of one player, or of everybody."""

    players: list[str]
    """Everybody who has played, also when only one of them is counted."""
    languages: list[LanguageStatistics]
    """The figures for each language."""
    matches: list[Match]
    """The latest hundred that were counted, latest first."""
