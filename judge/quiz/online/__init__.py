"""A quiz that a class takes through the service. All state is in the database, so any replica can answer.

`teacher.Teacher` and `results.Results` act for an API key; `pupil.Pupils` and `practice.Exercises`, for
whoever holds one of a quiz's tokens.
"""
