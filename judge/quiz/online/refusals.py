"""Why a caller may not do something in a quiz."""

from judge.errors import NotFoundError, RefusedError

MAX_QUIZZES, MAX_PUPILS = 500, 200

_REASONS = {
    "too_many_quizzes": f"A key holds at most {MAX_QUIZZES} quizzes; delete an old one.",
    "quiz_full": f"A quiz takes at most {MAX_PUPILS} pupils.",
    "name_taken": "Somebody has begun under that name; add a surname, or ask the teacher to release it.",
    "quiz_closed": "The teacher has closed this quiz.",
    "paper_closed": "This paper is closed: time is up, or it was handed in.",
    "quiz_open": "The report comes once the quiz is closed; close it first.",
    "no_papers": "Nobody took this quiz, so there is no report.",
    "deck_changed": "The quiz's pictures were changed or deleted; upload the original deck again.",
}


class QuizRefusedError(RefusedError):
    """The quiz, as it stands, does not allow this. Nothing has changed."""

    def __init__(self, code: str) -> None:
        super().__init__(_REASONS[code], code=code)


def unknown_quiz() -> NotFoundError:
    """The same for a quiz that exists, so that a stranger learns nothing."""
    return NotFoundError("There is no such quiz for this token or key.", code="unknown_quiz")
