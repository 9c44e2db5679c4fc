"""Files that a cloud drive lists, but has not downloaded. Opening one would download it; asking its size does not."""

import os

IN_CLOUD = "The file is only in the cloud. Download it, or use `lorelake run --download`."

# Windows' RECALL_ON_DATA_ACCESS, RECALL_ON_OPEN and OFFLINE, and macOS's SF_DATALESS.
_WINDOWS_ATTRIBUTES = 0x400000 | 0x40000 | 0x1000
_MACOS_FLAGS = 0x40000000
_STUB_SUFFIX = ".icloud"


class InCloudError(Exception):
    """A file is a placeholder, and nobody has asked for its download."""


def is_placeholder(stat: os.stat_result) -> bool:
    attributes, flags = getattr(stat, "st_file_attributes", 0), getattr(stat, "st_flags", 0)
    return bool(attributes & _WINDOWS_ATTRIBUTES or flags & _MACOS_FLAGS)


def name_behind_stub(name: str) -> str | None:
    """NAME, if this is the `.NAME.icloud` that iCloud leaves in a file's place before macOS 14."""
    return name[1 : -len(_STUB_SUFFIX)] if name.endswith(_STUB_SUFFIX) and name.startswith(".") else None


def has_stub(path: str) -> bool:
    folder, separator, name = path.rpartition(os.sep)
    return os.path.lexists(f"{folder}{separator}.{name}{_STUB_SUFFIX}")


def is_in_cloud(path: str) -> bool:
    try:
        return is_placeholder(os.stat(path))  # noqa: PTH116 (twice as fast as pathlib)
    except OSError:
        return has_stub(path)
