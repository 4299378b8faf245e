"""A regular package, or the `tests` that spylls installs would hide this folder from `python -m`."""
