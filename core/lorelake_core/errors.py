"""The error that blames an input rather than the code."""


class InputError(Exception):
    """A file or value that cannot be used. The message is one line: the cause, then the remedy."""
