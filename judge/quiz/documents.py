"""The version that every stored or exported quiz document carries."""

from collections.abc import Mapping
from typing import Any

from judge.errors import BadInputError

VERSION = 1


def stamped(kind: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": f"wordjudge-{kind}", "version": VERSION, **values}


def unstamped(kind: str, document: object) -> dict[str, Any]:
    if not isinstance(document, dict) or document.get("format") != f"wordjudge-{kind}":
        raise BadInputError(f"This is no quiz {kind} from wordjudge.", code="bad_quiz")
    if document.get("version") != VERSION:
        raise BadInputError(
            f"This quiz {kind} was written by a newer wordjudge; upgrade it.", code="quiz_too_new"
        )
    return {name: value for name, value in document.items() if name not in ("format", "version")}
