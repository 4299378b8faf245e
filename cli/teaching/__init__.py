"""The teacher's commands: `quiz`, `mark` and `pupils`."""

from cli.teaching.mark import mark
from cli.teaching.pupils import app as pupils
from cli.teaching.quiz import app as quiz

__all__ = ["mark", "pupils", "quiz"]
