"""The game line by line, for pipes and screen readers."""

from cli.plain.dialogue import run_plain

__all__ = ["run_plain"]
