"""The error that bad input raises."""


class AnchorError(Exception):
    """Bad input or a missing tool. The message names the cause and what to do about it."""
