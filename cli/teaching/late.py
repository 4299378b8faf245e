"""`wordjudge quiz late`."""

from typing import Annotated

import typer

from cli.options import Model, UiLang
from cli.output import print_table
from cli.teaching.common import ClassName, FormName, Printer, find_forms, open_teacher
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message, message


def late(
    form: FormName,
    class_name: ClassName = None,
    pupil: Annotated[str | None, typer.Option(metavar="NAME", help="Whose words.")] = None,
    take: Annotated[list[str] | None, typer.Option(metavar="WORD", help="Put it on the paper.")] = None,
    instead_of: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="On a full card, this word gives way.")
    ] = None,
    leave: Annotated[list[str] | None, typer.Option(metavar="WORD", help="Turn it down.")] = None,
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Show the words that came late or found their card full, and take or leave them."""
    from judge.quiz.lesson import Lesson
    from judge.quiz.papers import Edit

    if bool(take or leave) != bool(pupil) or (instead_of and not take):
        raise BadInputError(Message("marks.late_usage"))
    with open_teacher(model) as teacher:
        gradebook = teacher.gradebook(class_name)
        forms = find_forms(gradebook, form)
        language = Printer(ui_lang or forms[0].recipe.language).language
        lessons = [Lesson(teacher, each.quiz.id) for each in teacher.taken_on(gradebook, forms)]
        if pupil:
            papers = [(lesson, each) for lesson in lessons for each in lesson.progress().pupils]
            own = [pair for pair in papers if pair[1].name.casefold() == pupil.strip().casefold()]
            if not own:
                raise NotFoundError(Message("quiz.unknown_pupil", pupil=pupil))
            lesson, paper = own[0]
            waiting = [Edit(each.task - 1, each.word, each.remove) for each in (*paper.late, *paper.left)]
            written = [Edit(card.task - 1, word) for card in paper.late_cards for word in card.words]

            def named(words: list[str] | None, among: list[Edit]) -> list[Edit]:
                if unknown := set(words or ()) - {edit.word for edit in among}:
                    raise NotFoundError(Message("marks.late_unknown", word=min(unknown), pupil=paper.name))
                return [edit for edit in among if edit.word in (words or ())]

            left = named(leave, waiting)
            giving_way = named(instead_of, written)
            lesson.settle_late(paper.paper, take=True, shown=named(take, waiting), instead_of=giving_way)
            if left:
                lesson.settle_late(paper.paper, take=False, shown=left)
        rows = [
            [
                each.name,
                str(word.task),
                message(language, "marks.late_removed", word=word.word) if word.remove else word.word,
                message(language, f"marks.late_{state}"),
                ", ".join(next(card.words for card in each.late_cards if card.task == word.task)),
            ]
            for lesson in lessons
            for each in lesson.progress().pupils
            for state, words in (("waits", each.late), ("left", each.left))
            for word in words
        ]
    if rows:
        print_table([message(language, "marks.late_header").split("|"), *rows])
    else:
        print(message(language, "marks.late_none"))
