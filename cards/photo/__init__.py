"""Cards in a photograph of a table. These modules load OpenCV, so keep them off the start-up path."""
