"""The error for a lake that cannot be used as asked."""


class LakeError(Exception):
    """A missing or unreadable lake, or a wrong query. The message is one line: the cause, then the remedy."""
