"""The hearing of a word: rules, rulings and the picture, joined into a verdict with its reason."""
