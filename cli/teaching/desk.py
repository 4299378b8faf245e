"""A pupil's place in their paper, which the full screen and the plain lines both drive."""

import base64
import html
import math

from cards import Deck
from cli.desktop import show_page
from cli.teaching.common import Printer, make_folder, write_file
from judge.language import MAX_WORD_LENGTH, get_language
from judge.messages import message
from judge.paths import cache_dir
from judge.quiz.papers import Edit, Paper
from judge.quiz.pupil import Seat
from judge.quiz.sheets.word_lists import split_answers
from judge.quiz.wording import instructions

_PAGE_STYLE = (
    "body{background:#23262d;color:#ffd75f;font:bold 24px sans-serif;display:flex;flex-wrap:wrap}"
    "figure{margin:12px}img{width:400px;max-width:90vw}"
)


class Desk:
    """The clock starts at `begin`. `at_end` is the step after the last card, where Enter hands in."""

    def __init__(self, seat: Seat, deck: Deck, printer: Printer) -> None:
        self.form = seat.form
        self.cards = seat.form.cards(deck)
        self.printer = printer
        self.task = 0
        self.at_end = False
        self._seat = seat
        self._credit = seat.form.credit(deck)

    @property
    def paper(self) -> Paper | None:
        return self._seat.paper

    @property
    def welcome(self) -> list[str]:
        return [
            self.printer.text("welcome", pupil=self._seat.name),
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
        return self.form.kind.prompt(self.form.tasks[self.task]).text(self.printer.language)

    @property
    def description(self) -> str:
        language = self.printer.language
        task = self.form.tasks[self.task]
        text = self.form.kind.in_words(self.cards[self.task], task, self.form.recipe.language, language)
        return (
            f"{self.printer.text('task', number=self.task + 1, count=len(self.cards))}: {text.text(language)}"
        )

    @property
    def is_open(self) -> bool:
        return self._seat.status == "writing"

    @property
    def seconds_left(self) -> float | None:
        return self._seat.seconds_left

    @property
    def clock_face(self) -> str:
        if (left := self.seconds_left) is None:
            return ""
        minutes, seconds = divmod(math.ceil(left), 60)
        return self.printer.text("time_left", time=f"{minutes}:{seconds:02}")

    def begin(self) -> None:
        begun = self._seat.begin().words
        self.task = max((task for task, words in enumerate(begun) if words), default=0)

    def write(self, line: str) -> str:
        """Save the line's words. Returns what to tell the pupil if some were not saved, or were split."""
        recipe, kind = self.form.recipe, self.form.kind
        split = split_answers(line, get_language(recipe.language), self.letter if kind.letter_binds else None)
        if any(len(word) > MAX_WORD_LENGTH for word in split.words):
            return self.printer.text("too_long")
        words = list(dict.fromkeys([*(() if kind.replaces_answer else self.words), *split.words]))
        self._save(words[: recipe.words])
        if len(words) > recipe.words:
            return self.printer.text("no_room", words=", ".join(words[recipe.words :]))
        return message(self.printer.language, "sheets.split_at_spaces", texts=line) if split.at_spaces else ""

    def take_back(self) -> str:
        *kept, last = self.words or ("",)
        self._save(kept)
        return last

    def turn(self, step: int) -> None:
        target = self.task + step + (self.at_end and step < 0)
        self.at_end = target >= len(self.cards)
        self.task = min(max(target, 0), len(self.cards) - 1)

    def go_on(self) -> None:
        if self.at_end:
            self._seat.hand_in()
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
            self.printer.say("error_quiz_closed" if self._seat.status == "closed" else "time_up")
        self.printer.say("handed_in", pupil=self._seat.name, count=self.paper.count)

    def _save(self, words: list[str]) -> None:
        gone = [Edit(self.task, word, remove=True) for word in self.words if word not in words]
        self._seat.edit([*gone, *(Edit(self.task, word) for word in words if word not in self.words)])
        self.at_end = False
