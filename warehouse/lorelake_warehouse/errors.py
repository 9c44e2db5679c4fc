"""The errors for a lake that cannot be used as asked."""


class LakeError(Exception):
    """A missing or unreadable lake, or a wrong query. The message is one line: the cause, then the remedy."""


class FileInUseError(LakeError, PermissionError):
    """A file cannot be read, replaced or deleted. On Windows, that is so while another program holds it open."""


class DamagedLakeError(LakeError):
    """A file of the lake is missing or cannot be decoded. The next run repairs that."""
