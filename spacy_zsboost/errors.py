class ZsboostError(ValueError):
    """A problem that the user can fix. The message names the cause and the cure."""


class RowsSetAside(ZsboostError):
    """A run finished, and its output is whole but for some bad rows."""
