"""`wordjudge deck`: making, listing, describing, checking and printing decks."""

from __future__ import annotations

import os
import shlex
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.cut import cut
from cli.options import DescribeModel, DescribeUrl, Lang, Model, UiLang, open_deck, open_describer
from cli.output import agrees, print_note, print_table, printable, progress
from judge.errors import BadInputError
from judge.language import Language, get_language
from judge.messages import Message, message

if TYPE_CHECKING:
    from cards import Card, Deck
    from cards.described import Description
    from judge.decks.describing import Describer
    from judge.referee.deck_check import DeckCheck
    from judge.referee.local import LocalJudge

app = typer.Typer(
    no_args_is_help=True, help="Make a deck of your pictures; list, describe, check and print decks."
)

_DECK_HELP = "'default', a deck's name, or a folder of pictures."
DeckArgument = Annotated[str, typer.Argument(help=_DECK_HELP)]
_BAR_WIDTH = 20
_NAMED_AT_MOST = 12


@app.command("new")
def new_deck(
    folder: Annotated[str, typer.Argument(help="A folder of JPEG, PNG, WebP, HEIC or SVG pictures.")],
    name: Annotated[str | None, typer.Option(help="Its short name; by default the folder's.")] = None,
    lang: Lang = "en",
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Make a deck of your own pictures. Run it again after adding some."""
    from judge.decks import deck_folder
    from judge.decks.making import offer_table
    from judge.decks.names import choose_name, give_name

    language, ui, say = _languages(lang, ui_lang)
    place = deck_folder(folder) or Path(folder)
    deck = open_deck(place)
    short = choose_name(place, name)
    _look_at(deck, model, ui)
    give_name(place, short)
    _echo(say("made", name=short, count=len(deck.cards)), *_too_small(deck, say))
    try:
        table, is_new = offer_table(deck, place, language.code, ui)
        _echo(say("table_new" if is_new else "table_kept", path=table))
    except OSError as error:
        print_note(say("table_failed", cause=error.strerror))
    deck_argument, languages = _as_argument(place), _language_options(language, ui)
    _echo("", say("next"))
    print_table(
        [
            (f"  wordjudge deck check {deck_argument}{languages}", say("next_check")),
            (f"  wordjudge play --deck {deck_argument}{languages}", say("next_play")),
            (f"  wordjudge deck print {deck_argument}{languages}", say("next_print")),
        ]
    )


app.command("cut")(cut)


@app.command("list")
def list_decks(
    deck: Annotated[str | None, typer.Argument(help=_DECK_HELP)] = None,
    lang: Lang = "en",
    ui_lang: UiLang = None,
) -> None:
    """Show your decks, or one deck's cards with their numbers, ids and titles."""
    from judge.decks import DEFAULT_DECK
    from judge.decks.names import named_folders

    language, ui, say = _languages(lang, ui_lang)
    if deck is None:
        rows = [(say("column_deck"), say("column_folder")), (DEFAULT_DECK, f"({say('built_in')})")]
        for name, folder in named_folders().items():
            rows.append((name, str(folder) if folder.is_dir() else say("folder_gone", path=folder)))
        print_table([*rows, *((name, message(ui, "library.in_library")) for name in _library_decks())])
        _echo("", say("list_hint", options=_language_options(language, ui)))
        return
    cards = sorted(open_deck(deck).cards, key=lambda card: card.number)
    titles = [card.title.get(ui) or next(iter(card.title.values()), "") for card in cards]
    header = (f"{say('column_number'):>5}", say("column_id"), say("column_title") if any(titles) else "")
    print_table([header, *((f"{c.number:>5}", c.id, title) for c, title in zip(cards, titles, strict=True))])


@app.command("describe")
def describe(
    deck: Annotated[str, typer.Argument(help="A deck's short name, or a folder of pictures.")],
    url: DescribeUrl = None,
    model: DescribeModel = None,
    yes: Annotated[bool, typer.Option("--yes", help="Send the pictures without asking first.")] = False,
    lang: Lang = "en",
    ui_lang: UiLang = None,
) -> None:
    """Have a vision model list each card's things, details and themes. Run it again to go on."""
    from cards.described import DESCRIBED_FILE
    from judge.decks import deck_folder, household_library, own_deck
    from judge.decks.making import describing_alone, keep_description

    _, ui, say = _languages(lang, ui_lang)
    own = own_deck(deck)
    folder = None if own else deck_folder(deck)
    if not own and not folder:
        raise BadInputError(Message("deck.describe_built_in"))
    if not url:
        raise BadInputError(Message("deck.describe_needs_url"))
    describer = open_describer(url, model)

    def keep(card: Card, description: Description) -> None:
        if folder:
            keep_description(folder, card, description, ui)
        else:
            household_library().describe(card.fingerprint, description, card)

    with describing_alone(folder) if folder else nullcontext():
        opened = open_deck(folder or deck)
        if count := len(opened.undescribed()):
            _echo(say("describe_where", count=count, address=describer.address, model=describer.model))
            # Whoever runs it from a script has agreed by naming the endpoint.
            if not yes and sys.stdin.isatty() and not agrees(say("describe_question"), ui):
                raise typer.Exit(1)
            _describe_each(describer, opened, keep, ui)
    _echo(
        say("describe_done", path=folder / DESCRIBED_FILE) if folder else message(ui, "library.describe_done")
    )


@app.command("check")
def check(
    deck: DeckArgument = "default", lang: Lang = "en", ui_lang: UiLang = None, model: Model = None
) -> None:
    """Show what the judge sees on each card, and which letters are weak."""
    from judge.referee.deck_check import check_deck

    language, ui, say = _languages(lang, ui_lang)
    opened = open_deck(deck)
    judge = _look_at(opened, model, ui)
    with progress(say("trying")) as report:
        found = check_deck(judge, opened, language, ui, report)
    cards = sorted(found.cards, key=lambda each: each.card.number)
    print_table([(f"{each.card.number:>4}", each.card.id, f"{each.sight}.") for each in cards])
    _echo("", say("letters", count=len(cards)))
    print_table(
        [
            (
                f"  {each.letter}",
                ("█" * -(-_BAR_WIDTH * len(each.words) // len(cards))).ljust(_BAR_WIDTH, "·"),
                f"{len(each.words):>3}",
                say("weak") if each.is_weak else "",
                ", ".join(word for word, _ in Counter(each.words).most_common(3)),
            )
            for each in found.letters
        ]
    )
    _echo("", *(_too_small(opened, say) + _advice(found, language, say) or [say("all_well")]))


@app.command("print")
def print_deck(
    deck: DeckArgument = "default",
    out: Annotated[Path | None, typer.Option(help="The PDF to write; by default DECK-LANG.pdf.")] = None,
    paper: Annotated[Literal["a4", "letter"], typer.Option(case_sensitive=False, help="Its size.")] = "a4",
    force: Annotated[bool, typer.Option("--force", help="Replace the PDF if it exists.")] = False,
    lang: Lang = "en",
    ui_lang: UiLang = None,
) -> None:
    """Make a PDF of numbered cards, board, letter tiles, die and rules, for a real table."""
    from cards.files import write_whole
    from judge.decks import deck_folder, own_deck
    from judge.decks.making import printed_game
    from judge.decks.names import name_of, short_name

    language, ui, say = _languages(lang, ui_lang)
    opened = open_deck(deck)
    own = own_deck(deck)
    folder = None if own else deck_folder(deck)
    name = (folder and name_of(folder)) or short_name(opened.name) or "deck"
    path = _pdf_path(out, f"{name}-{language.code}.pdf", force)
    argument = folder and _as_argument(folder)
    if own:
        argument = name if own_deck(name) == own else _quoted(own.name)
    options = _language_options(language, ui) + (f" --deck {argument}" if argument else "")
    with progress(say("drawing")) as report:
        pdf = printed_game(
            opened, folder, language=language, ui=ui, paper=paper, options=options, progress=report
        )
    try:
        write_whole(path, pdf)
    except OSError as error:
        raise BadInputError(Message("deck.pdf_unwritten", path=str(path), cause=error.strerror)) from None
    _echo(say("printed", path=path, count=len(opened.cards)), *_too_small(opened, say))
    if folder:
        _echo(say("numbers_kept"), *([] if opened.credit else [say("no_credit")]))
    _echo(
        "", say("at_table"), "  " + message(ui, "kit.command", number=opened.cards[0].number, options=options)
    )


@app.command("forget")
def forget(
    name: Annotated[str, typer.Argument(help="A deck's short name.")],
    lang: Lang = "en",
    ui_lang: UiLang = None,
) -> None:
    """Take a deck off the list. Its folder stays as it is."""
    from judge.decks import own_deck
    from judge.decks.names import forget_name

    if own := own_deck(name):
        raise BadInputError(Message("deck.in_the_library", name=own.name))
    _, _, say = _languages(lang, ui_lang)
    _echo(say("forgotten", name=name, path=forget_name(name)))


def _languages(lang: str, ui_lang: str | None) -> tuple[Language, str, Callable[..., str]]:
    ui = get_language(ui_lang or lang).code
    return get_language(lang), ui, partial(_say, ui)


def _say(ui: str, key: str, /, **values: object) -> str:
    return message(ui, f"deck.{key}", **values)


def _look_at(deck: Deck, model: str | None, ui: str) -> LocalJudge:
    """A judge without rulings, so that a deck is the same to everybody."""
    from judge.referee.local import LocalJudge

    judge = LocalJudge(model, notify=print_note)
    judge.check()
    with progress(_say(ui, "looking")) as report:
        judge.prepare(deck.cards, report)
    return judge


def _describe_each(
    describer: Describer, deck: Deck, keep: Callable[[Card, Description], None], ui: str
) -> None:
    """Each card is saved as it comes. One that gets no words is passed over, and ends the command with 1."""
    import asyncio

    cards = deck.undescribed()
    left = len(cards)
    try:
        for number, card in enumerate(cards, 1):
            _echo(f"[{number}/{len(cards)}] {card.id}")
            try:
                reply = asyncio.run(describer.describe(card))
            except BadInputError as error:
                print_note(f"  {error.text(ui)}")
                continue
            keep(card, reply.description)
            left -= 1
            _echo(
                *(
                    f"  {_say(ui, kind)}: {', '.join(words)}"
                    for kind, words in reply.description.items()
                    if words
                )
            )
            if reply.dropped:
                _echo("  " + _say(ui, "describe_dropped", count=reply.dropped))
    finally:
        if left:
            print_note(_say(ui, "describe_left", count=left))
    if left:
        raise typer.Exit(1)


def _too_small(deck: Deck, say: Callable[..., str]) -> list[str]:
    from game.settings import MIN_CARDS

    missing = MIN_CARDS - len(deck.cards)
    return [say("too_small", least=MIN_CARDS, count=missing)] if missing > 0 else []


def _advice(found: DeckCheck, language: Language, say: Callable[..., str]) -> list[str]:
    from judge.referee.deck_check import picture_ideas

    lines = [say("copy", card=c.card.id, first=c.copy_of.id) for c in found.cards if c.copy_of]
    if unclear := [each.card.id for each in found.cards if not each.is_clear]:
        more = ", …" if len(unclear) > _NAMED_AT_MOST else ""
        lines.append(say("unclear", cards=", ".join(unclear[:_NAMED_AT_MOST]) + more))
    if weak := [each.letter for each in found.letters if each.is_weak]:
        lines += [say("weak_letters", letters=", ".join(weak), count=len(weak)), say("add_pictures")]
        lines += [
            f"  {tile}: {', '.join(ideas)}" for tile in weak if (ideas := picture_ideas(tile, language))
        ]
        if len(weak) < len(found.letters):
            lines.append(say("letters_out", letters=",".join(weak)))
    return lines


def _pdf_path(out: Path | None, default: str, force: bool) -> Path:
    # Unlike Path's methods, these answer False for a name that is too long or out of reach.
    path = Path(os.path.expanduser(out or default))  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        path /= default
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise BadInputError(Message("deck.pdf_no_folder", folder=str(path.parent)))
    if path.suffix.lower() != ".pdf":
        raise BadInputError(Message("deck.pdf_ending", path=str(path)))
    if os.path.lexists(path) and not force:
        raise BadInputError(Message("deck.pdf_exists", path=str(path)))
    return path


def _as_argument(folder: Path) -> str:
    """The shortest thing to type for this deck."""
    from judge.decks import deck_source
    from judge.decks.names import name_of

    name, path = name_of(folder), str(folder.resolve())
    if name and deck_source(name) == path:
        return name
    return _quoted(path)


def _quoted(text: str) -> str:
    return f'"{text}"' if os.name == "nt" else shlex.quote(text)


def _library_decks() -> list[str]:
    from judge.decks import household_library
    from judge.store.location import has_database

    if not has_database():
        return []
    from judge.decks.lists import OwnDecks

    return OwnDecks(household_library()).names()


def _language_options(language: Language, ui: str) -> str:
    return f" --lang {language.code}" + (f" --ui-lang {ui}" if ui != language.code else "")


def _echo(*lines: str) -> None:
    for line in lines:
        typer.echo(printable(line))
