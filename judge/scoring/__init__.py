"""Evidence that a word fits a picture, and its calibration: only what a verdict needs."""
