"""`wordjudge stats`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import UiLang
from cli.output import printable
from judge.messages import message

if TYPE_CHECKING:
    from judge.play.stats import Stats

OnlyLang = Annotated[str | None, typer.Option("--lang", metavar="sk|en", help="Only games in this language.")]
Player = Annotated[str | None, typer.Option(metavar="NAME", help="Only this player; by default everybody.")]
Words = Annotated[bool, typer.Option("--words", help="List every word that has counted, and how often.")]

EXAMPLES = 5
Say = Callable[..., str]


def stats(lang: OnlyLang = None, ui_lang: UiLang = None, player: Player = None, words: Words = False) -> None:
    """Show personal bests and the vocabulary used so far."""
    from cli.system_language import chosen_language
    from judge.language.text import fold
    from judge.play.online.results import games_of
    from judge.play.saved import Archive
    from judge.play.stats import gather
    from judge.store import HOUSEHOLD, open_database

    ui_language = chosen_language(ui_lang, lang)

    def say(key: str, **values: object) -> str:
        return message(ui_language, f"solo.{key}", **values)

    found = gather([] if Archive().is_new else games_of(open_database(), HOUSEHOLD), player)
    found = {code: found[code] for code in sorted(found) if not lang or code == chosen_language(lang)}
    lines = []
    for code, counted in found.items():
        if words:
            body = [f"{word}  {counted.words[word]}×" for word in sorted(counted.words, key=fold)]
        else:
            body = [
                *_games(counted, say),
                *_challenges(counted, say, ui_language),
                *_words(counted, say, code),
            ]
        lines += [say(f"language_{code}"), *(f"  {line}" for line in body), ""]
    if not found:
        lines.append(say("no_games_of", player=player) if player else say("no_games"))
    elif not words:
        lines.append(say("footnote"))
    print("\n".join(map(printable, lines)).rstrip())


def _games(counted: Stats, say: Say) -> Iterator[str]:
    from judge.play.computer import LEVELS

    yield say("games", games=counted.games, finished=counted.finished)
    for rival in (None, *LEVELS):
        level = rival and say(f"level_{rival}")
        if rival and counted.played[rival]:
            yield say("against", level=level, won=counted.won[rival], played=counted.played[rival])
        for length in sorted(length for other, length in counted.fewest_turns if other == rival):
            turns = counted.fewest_turns[rival, length]
            yield say("best_against" if rival else "best_alone", level=level, length=length, count=turns)


def _challenges(counted: Stats, say: Say, ui_language: str) -> Iterator[str]:
    from babel.numbers import format_decimal

    from judge.play.daily import SQUARES

    if counted.daily:
        average = format_decimal(sum(counted.daily.values()) / len(counted.daily), "0.#", ui_language)
        yield say("dailies", played=len(counted.daily), average=average, length=SQUARES)
        if counted.best_daily:
            yield say("best_daily", squares=counted.best_daily[0], day=counted.best_daily[1], length=SQUARES)
        yield say("streak", now=counted.streak(date.today()), longest=counted.longest_streak)


def _words(counted: Stats, say: Say, code: str) -> Iterator[str]:
    from judge.language import get_language

    words = counted.words
    yield say("vocabulary", count=len(words), cards=words.total())
    single, zipf = sorted(word for word in words if " " not in word), get_language(code).zipf
    examples = {
        "favourites": [f"{word} {times}×" for word, times in words.most_common(EXAMPLES) if times > 1],
        "longest": sorted(single, key=len, reverse=True)[:EXAMPLES],
        "rarest": sorted(single, key=zipf)[:EXAMPLES] if len(single) > EXAMPLES else [],
    }
    yield from (say(key, words=", ".join(shown)) for key, shown in examples.items() if shown)
