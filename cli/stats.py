"""`wordjudge stats`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from cli.archive import listed, open_archive, saved_matches
from cli.options import UiLang
from cli.output import agrees, printable
from cli.system_language import chosen_language
from judge.errors import BadInputError
from judge.language import get_language
from judge.language.text import fold
from judge.messages import Message, message

if TYPE_CHECKING:
    from judge.play.online.view import DailyStatistics, LanguageStatistics

OnlyLang = Annotated[str | None, typer.Option("--lang", metavar="sk|en", help="Only games in this language.")]
Player = Annotated[str | None, typer.Option(metavar="NAME", help="Only this player; by default everybody.")]
Words = Annotated[bool, typer.Option("--words", help="List every word that has counted, and how often.")]
Erase = Annotated[
    str | None, typer.Option(metavar="NAME", help="Erase this player's name, words and games for good.")
]
Yes = Annotated[bool, typer.Option("--yes", help="With --erase: do not ask about games shared with others.")]

EXAMPLES = 5
Say = Callable[..., str]


def stats(
    lang: OnlyLang = None,
    ui_lang: UiLang = None,
    player: Player = None,
    words: Words = False,
    erase: Erase = None,
    yes: Yes = False,
) -> None:
    """Show personal bests and the vocabulary used so far."""
    from judge.play.stats import statistics

    ui_language = chosen_language(ui_lang, lang)

    def say(key: str, **values: object) -> str:
        return message(ui_language, f"solo.{key}", **values)

    if erase is not None:
        if lang or player or words:
            raise BadInputError(Message("solo.erase_alone"))
        _erase(erase, say, ui_language, ask=not yes)
        return
    found = statistics(saved_matches(), player, date.today()).languages
    found = [counted for counted in found if not lang or counted.language == chosen_language(lang)]
    lines = []
    for counted in found:
        if words:
            body = [f"{word}  {counted.words[word]}×" for word in sorted(counted.words, key=fold)]
        else:
            body = [
                *_games(counted, say),
                *_challenges(counted.daily, say, ui_language),
                *_words(counted, say),
            ]
        lines += [say(f"language_{counted.language}"), *(f"  {line}" for line in body), ""]
    if not found:
        lines.append(say("no_games_of", player=player) if player else say("no_games"))
    elif not words:
        lines.append(say("footnote"))
    print("\n".join(map(printable, lines)).rstrip())


def _erase(player: str, say: Say, ui_language: str, *, ask: bool) -> None:
    theirs = [match for match in saved_matches() if match.has_moves and match.summary.scores_of(player)]
    shared = [listed(match, ui_language) for match in reversed(theirs) if len(match.summary.people) > 1]
    if shared and ask:
        print(printable(say("erase_shared", player=player)), *shared, sep="\n")
        if not agrees(say("erase_question"), ui_language):
            raise typer.Exit(1)
    open_archive().erase_player(player)
    print(printable(say("player_erased", player=player)))


def _games(counted: LanguageStatistics, say: Say) -> Iterator[str]:
    yield say("games", games=counted.games, finished=counted.finished)
    for rival in counted.rivals:
        yield say("against", level=say(f"level_{rival.level}"), won=rival.won, played=rival.played)
    for best in counted.bests:
        level = best.level and say(f"level_{best.level}")
        yield say(
            "best_against" if level else "best_alone", level=level, length=best.length, count=best.turns
        )


def _challenges(daily: DailyStatistics | None, say: Say, ui_language: str) -> Iterator[str]:
    from babel.numbers import format_decimal

    if daily:
        average = format_decimal(daily.average, "0.#", ui_language)
        yield say("dailies", played=daily.played, average=average, length=daily.length)
        if daily.best_day:
            yield say("best_daily", squares=daily.best, day=daily.best_day, length=daily.length)
        yield say("streak", now=daily.streak, longest=daily.longest_streak)


def _words(counted: LanguageStatistics, say: Say) -> Iterator[str]:
    words = counted.words
    yield say("vocabulary", count=len(words), cards=sum(words.values()))
    single = sorted(word for word in words if " " not in word)
    zipf = get_language(counted.language).zipf
    examples = {
        "favourites": [f"{word} {times}×" for word, times in words.items() if times > 1],
        "longest": sorted(single, key=len, reverse=True),
        "rarest": sorted(single, key=zipf) if len(single) > EXAMPLES else [],
    }
    yield from (say(key, words=", ".join(shown[:EXAMPLES])) for key, shown in examples.items() if shown)
