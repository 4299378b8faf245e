class ModelError(Exception):
    """A model is missing, damaged or of the wrong kind. The message names the cause and the fix."""
