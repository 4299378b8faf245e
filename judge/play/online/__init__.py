"""Games that live in the database, so that any replica of the service can run any of them.

No process owns a game. Each request reads it, makes its move in a short-lived `Session`, and stores the
events unless somebody came first, in which case it starts again. `Timekeeper` does the same for the
moves that nobody asks for: the computer's, and time-outs.
"""
