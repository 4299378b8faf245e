"""A quiz that a class takes through the service. All state is in the database, so any replica can answer.

`teacher.Teacher` acts for an API key, and `pupil.Pupils` for whoever holds one of a quiz's tokens.
"""
