"""Simulated games against the real judge: `python -m tools.simulate`, for docs/computer.md."""

from __future__ import annotations

import argparse
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from cards import Card, Deck, builtin_deck
from game import Game, Player, Settings
from game.chance import shuffled
from game.settings import DEFAULT_TABLE_SIZE
from judge import Judge, LocalJudge, Question, Suggestion, Verdict, WordJudgeError
from judge.language import LANGUAGES, get_language
from judge.play.advice import most_cards
from judge.play.computer import LEVELS, Computer, Level
from judge.play.options import GameOptions
from judge.play.referee import SUGGESTIONS_PER_CARD, Referee
from judge.play.session import Session
from judge.play.setup import make_settings
from judge.protocol import Strictness

# Assumptions, not measurements: no person was observed.
PEOPLE = {
    "child": Level(min_zipf=4.0, attention=0.35, mistakes=0.15, seconds=20),
    "adult": Level(min_zipf=3.0, attention=0.55, mistakes=0.1, seconds=12),
}
SECONDS_BETWEEN_ROUNDS = 8
PAIRINGS = (
    ("medium", "easy"),
    ("hard", "medium"),
    ("child", "easy"),
    ("adult", "easy"),
)
EVERYDAY_ZIPF = 3.5
TABLES = 500
ROLLS = (2, 3, 4, 5)


class RememberingJudge:
    """The real judge, asked each question once."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._suggest = cache(judge.judge), cache(judge.suggest)

    def judge(self, question: Question) -> Verdict:
        # Earlier words that cannot be forms of this one would only make each question a new one.
        stems = {part[:2] for part in question.word.split()}
        used = tuple(word for word in question.used if stems & {part[:2] for part in word.split()})
        return self._judge(replace(question, used=used))

    def judge_batch(self, questions: Sequence[Question]) -> list[Verdict | WordJudgeError]:
        return [self.judge(question) for question in questions]

    def suggest(
        self,
        card: Card,
        language: str,
        *,
        letter: str | None = None,
        limit: int = SUGGESTIONS_PER_CARD,
        strictness: Strictness = "normal",
    ) -> list[Suggestion]:
        return self._suggest(card, language, letter=letter, limit=limit, strictness=strictness)

    def remember(self, card: Card, word: str, language: str, *, accept: bool) -> None:
        raise WordJudgeError("Nobody overrules in a simulation.")


def play_game(settings: Settings, deck: Deck, judge: Judge, people: Mapping[str, Level] = PEOPLE) -> Game:
    """To the finish, on a simulated clock. A person plays like a computer that never hurries."""
    now = 0.0
    session = Session(Game.start(settings), deck, judge, clock=lambda: now)
    referee = Referee(judge, deck, settings)
    while round_ := (state := session.game.state).round:
        if state.phase == "review":
            now += SECONDS_BETWEEN_ROUNDS
            session.close_round()
            continue
        waits = {}
        for pawn in state.to_move:
            level = people.get(settings.pawns[pawn].name)
            player = Computer(state, round_, pawn, level)
            waits[player] = player.pace - state.idle(pawn, now) if level else player.seconds_until_move(now)
        player = min(waits, key=waits.__getitem__)
        now += max(0.0, waits[player])
        if choice := player.choose(referee.for_round(state)):
            session.play(player.pawn, *choice)
        else:
            session.give_up(player.pawn)
    return session.game


def play_games(names: Sequence[str], language: str, count: int, deck: Deck, judge: Judge) -> list[Game]:
    """Default games with the seeds 0, 1, 2 and so on. A name is a level or one of `PEOPLE`."""
    players = tuple(Player(name, name if name in LEVELS else None) for name in names)
    settings = replace(make_settings(GameOptions(language=language), deck), players=players)
    return [play_game(replace(settings, seed=seed), deck, judge) for seed in range(count)]


def report_games(language: str, count: int, deck: Deck, judge: Judge) -> None:
    print(
        f"\n| {language}: pairing | First wins alone | Turns | Rounds | Minutes (10th to 90th percentile) |"
    )
    print("|---|---|---|---|---|")
    for names in PAIRINGS:
        states = [game.state for game in play_games(names, language, count, deck, judge)]
        wins = sum(state.winners == (0,) for state in states) / count
        turns = statistics.median(state.turn for state in states)
        rounds = statistics.median(state.rounds for state in states)
        tenths = statistics.quantiles([state.at / 60 for state in states], n=10)
        minutes = f"{tenths[4]:.0f} ({tenths[0]:.0f} to {tenths[8]:.0f})" if names[0] in PEOPLE else ""
        print(f"| {' v '.join(names)} | {wins:.1%} | {turns:.0f} | {rounds:.0f} | {minutes} |", flush=True)


@cache
def _tables(cards: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [shuffled(cards, seed, "table")[:DEFAULT_TABLE_SIZE] for seed in range(TABLES)]


def share_met(words: Mapping[str, Sequence[str]], rolls: Sequence[int] = ROLLS) -> float:
    """How often a random table has enough cards with words of their own, each roll being equally likely."""
    tables = _tables(tuple(words))
    named = [most_cards((words[card] for card in table), max(rolls)) for table in tables]
    return statistics.mean(cards >= roll for cards in named for roll in rolls)


def report_letters(language: str, deck: Deck, judge: Judge) -> None:
    print(f"\n| {language}: letter | Cards with a word | Task met | With everyday words | A five met |")
    print("|---|---|---|---|---|")
    tongue = get_language(language)
    for letter in (tile for tile in tongue.alphabet if tile not in tongue.default_out):
        found = {card.id: judge.suggest(card, language, letter=letter) for card in deck.cards}
        words = {card: [each.word for each in offers] for card, offers in found.items()}
        easy = {
            card: [each.word for each in offers if each.zipf >= EVERYDAY_ZIPF]
            for card, offers in found.items()
        }
        shares = (
            statistics.mean(map(bool, words.values())),
            share_met(words),
            share_met(easy),
            share_met(words, [5]),
        )
        print(f"| {letter} | {' | '.join(f'{share:.0%}' for share in shares)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each pairing")
    parser.add_argument("--lang", choices=LANGUAGES, help="by default both")
    parser.add_argument("--cards", type=int, help="play with a sample of the deck, which is quicker")
    options = parser.parse_args()
    if options.games < 2 or (options.cards is not None and options.cards < DEFAULT_TABLE_SIZE):
        parser.error(f"it takes at least 2 games and {DEFAULT_TABLE_SIZE} cards")
    deck, real = builtin_deck(), LocalJudge()
    print(f"Judge {real.version}, deck {deck.version}", flush=True)
    deck = replace(deck, cards=shuffled(deck.cards, 0, "sample")[: options.cards])
    judge = RememberingJudge(real)
    for language in [options.lang] if options.lang else LANGUAGES:
        report_letters(language, deck, judge)
        report_games(language, options.games, deck, judge)


if __name__ == "__main__":
    main()
