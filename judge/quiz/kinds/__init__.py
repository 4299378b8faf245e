"""The kinds of quiz. All that sets one apart is in its object; `kind.Kind` says what that is.

A new kind is a module here, an entry below and in the pages' `quiz/kinds.js`, and its wording.
"""

from judge.quiz.kinds.kind import Kind
from judge.quiz.kinds.letters import Letters
from judge.quiz.kinds.level import LevelChoosing, LevelNaming
from judge.quiz.kinds.naming import Naming

KINDS: dict[str, Kind] = {kind.name: kind for kind in (Letters(), Naming(), LevelChoosing(), LevelNaming())}
