"""The kinds of quiz."""
