"""Quizzes, for the commands and the routes alike. All state is in the database, so any replica can answer.

`teacher.Teacher` composes, repeats, practises and opens quizzes, and `lesson.Lesson` runs one of them.
`pupil` writes papers, by token or at the teacher's computer; `results.Results` marks papers or files.
"""
