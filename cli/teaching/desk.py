"""A pupil's place in their paper, which the full screen and the plain lines both drive."""

from __future__ import annotations

import base64
import html
import math
from typing import TYPE_CHECKING

from cli.desktop import show_page
from cli.teaching.common import Printer, make_folder, write_file
from judge.errors import BadInputError
from judge.language import MAX_WORD_LENGTH, get_language
from judge.messages import Message
from judge.paths import cache_dir
from judge.quiz.papers import Paper
from judge.quiz.sheets.word_lists import split_answers
from judge.quiz.wording import instructions

if TYPE_CHECKING:
    from cards import Deck
    from judge.quiz.forms import Form
    from judge.quiz.gradebook import Gradebook

_PAGE_STYLE = (
    "body{background:#23262d;color:#ffd75f;font:bold 24px sans-serif;display:flex;flex-wrap:wrap}"
    "figure{margin:12px}img{width:400px;max-width:90vw}"
)


class Desk:
    """The clock starts at `begin`. `at_end` is the step after the last card, where Enter hands in."""

    def __init__(
        self, gradebook: Gradebook, form: Form, deck: Deck, pupil: str, printer: Printer, *, again: bool
    ) -> None:
        self.form, self.cards, self.pupil, self.printer = form, form.cards(deck), pupil, printer
        self.task, self.at_end = 0, False
        self.paper: Paper | None = None
        self._gradebook, self._again, self._credit = gradebook, again, deck.credit
        held = gradebook.find_paper(form, pupil)
        if held and not again and not held.is_open(form, gradebook.clock()):
            raise BadInputError(printer.text("taken_already", pupil=held.pupil, form=form.code))

    @property
    def welcome(self) -> list[str]:
        return [
            self.printer.text("welcome", pupil=self.pupil),
            instructions(self.form, self.printer.language),
        ]

    @property
    def words(self) -> tuple[str, ...]:
        return self.paper.words[self.task] if self.paper else ()

    @property
    def letter(self) -> str:
        return self.form.tasks[self.task].letter

    @property
    def prompt(self) -> str:
        if not self.form.recipe.naming:
            return self.printer.text("words_with", letter=self.letter)
        return self.printer.text("name_it_with" if self.letter else "name_it", letter=self.letter)

    @property
    def description(self) -> str:
        """The card in words. A picture to be named can be described only in another language."""
        card, recipe = self.cards[self.task], self.form.recipe
        place = {"number": self.task + 1, "count": len(self.cards)}
        if not recipe.naming:
            title = card.title.get(self.printer.language, card.id)
            return self.printer.text("task_plain", **place, title=title, letter=self.letter)
        own = card.targets[recipe.language]
        clue = next(
            (title for title in card.title.values() if title not in own), self.printer.text("see_picture")
        )
        return f"{self.printer.text('task', **place)}: {clue}. {self.prompt}"

    @property
    def is_open(self) -> bool:
        return self.paper is not None and self.paper.is_open(self.form, self._gradebook.clock())

    @property
    def seconds_left(self) -> float | None:
        return self.paper.seconds_left(self.form, self._gradebook.clock()) if self.paper else None

    @property
    def clock_face(self) -> str:
        if (left := self.seconds_left) is None:
            return ""
        minutes, seconds = divmod(math.ceil(left), 60)
        return self.printer.text("time_left", time=f"{minutes}:{seconds:02}")

    def begin(self) -> None:
        self.paper = self._gradebook.open_paper(self.form, self.pupil, again=self._again)
        self.task = max((task for task, words in enumerate(self.paper.words) if words), default=0)

    def write(self, line: str) -> str:
        """Save the line's words. Returns what to tell the pupil if some were not saved, or were split."""
        recipe = self.form.recipe
        split = split_answers(line, get_language(recipe.language), None if recipe.naming else self.letter)
        new = split.words
        if any(len(word) > MAX_WORD_LENGTH for word in new):
            return self.printer.text("too_long")
        words = [*(() if recipe.naming else self.words), *new]
        self._save(words[: recipe.words])
        self.at_end = False
        if len(words) > recipe.words:
            return self.printer.text("no_room", words=", ".join(words[recipe.words :]))
        return (
            Message("sheets.split_at_spaces", texts=line).text(self.printer.language)
            if split.at_spaces
            else ""
        )

    def take_back(self) -> str:
        *kept, last = self.words or ("",)
        self._save(kept)
        self.at_end = False
        return last

    def turn(self, step: int) -> None:
        target = self.task + step + (self.at_end and step < 0)
        self.at_end = target >= len(self.cards)
        self.task = min(max(target, 0), len(self.cards) - 1)

    def go_on(self) -> None:
        if self.at_end:
            self.paper = self._gradebook.hand_in(self.form, self.pupil)
        else:
            self.turn(1)

    def show_in_browser(self) -> str:
        """Sharper than any terminal draws them. Returns a sentence with the page's address."""
        figures = "".join(
            f"<figure><figcaption>{number}. {html.escape(task.letter)}</figcaption>"
            f'<img alt="" src="data:image/png;base64,{base64.b64encode(card.png(560)).decode()}"></figure>'
            for number, (card, task) in enumerate(zip(self.cards, self.form.tasks, strict=True), 1)
        )
        credit = f'<p style="font:12px sans-serif;width:100%">{html.escape(self._credit)}'
        page = (
            f"<!doctype html><meta charset=utf-8><title>{self.form.code}</title><style>{_PAGE_STYLE}</style>"
        )
        path = cache_dir().absolute() / "quiz.html"
        make_folder(path.parent)
        write_file(path, (page + figures + credit).encode())
        show_page(path.as_uri())
        return self.printer.text("pictures_at", url=path.as_uri())

    def take_leave(self) -> None:
        if self.paper is None:
            return
        if self.is_open:
            self.printer.say("paused")
            return
        if not self.paper.handed_in:
            self.printer.say("time_up")
        self.printer.say("handed_in", pupil=self.paper.pupil, count=self.paper.count)

    def _save(self, words: list[str]) -> None:
        try:
            self.paper = self._gradebook.write(self.form, self.pupil, self.task, words)
        except BadInputError as error:
            if error.code != "paper_closed":
                raise
            self.paper = self._gradebook.find_paper(self.form, self.pupil)
