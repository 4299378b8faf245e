"""What the level test is made of: the model of ability, the bank's words as items, and the one scale.

The kinds of quiz that put it to a pupil are in `kinds/level.py`.
"""
