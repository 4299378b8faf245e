"""Evidence that a word fits a picture, its calibration and its evaluation."""
