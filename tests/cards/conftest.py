import judge.decks  # noqa: F401 (it words the errors of `cards`)
