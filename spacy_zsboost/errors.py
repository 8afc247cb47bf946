class ZsboostError(ValueError):
    """A problem that the user can fix. The message names the cause and the cure."""
