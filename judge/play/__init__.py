"""A game joined to a referee. Terminal and browser drive the same `Session`."""
