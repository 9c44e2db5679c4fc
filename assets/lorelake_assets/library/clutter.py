"""What lies in a library without belonging to it: trash, old versions, and lorelake's own output."""

import json
import os
import re
from collections.abc import Collection
from pathlib import Path

from lorelake_assets.library.placeholders import is_in_cloud

_FOLDERS_BY_MAKER = {
    "Windows": r"\$recycle\.bin|(?-i:RECYCLER|FileHistory)|system volume information",
    "macOS": r"\.trash(es)?|\.documentrevisions-v100|\.temporaryitems|backups\.backupdb|\.appledouble|__macosx",
    "Linux": r"\.trash-\d+|\.local/share/trash|lost\+found|\.snapshots?|\.zfs|\.recycle",
    "Synology": r"#recycle|#snapshot|@eadir|@sharesnap|\.synologyworkingdirectory",
    "QNAP": r"@recycle|@recently-snapshot|\.@__thumb",
    "Dropbox": r"\.dropbox\.cache",
    "Syncthing": r"\.stversions",
    "Resilio": r"\.sync/archive",
}
_FOLDERS = f"(?:^|/)(?:{'|'.join(_FOLDERS_BY_MAKER.values())})"
_TRASH_FOLDER = re.compile(rf"{_FOLDERS}\Z", re.IGNORECASE)
_IN_TRASH_FOLDER = re.compile(f"{_FOLDERS}/", re.IGNORECASE)


def is_trash_folder(path: str) -> bool:
    return bool(_TRASH_FOLDER.search(path.replace(os.sep, "/")))


def is_resource_fork(name: str) -> bool:
    """Whether it is the `._NAME` that macOS leaves beside NAME."""
    return name.startswith("._")


def is_clutter(member: str) -> bool:
    """Whether a file in an archive is one that a scan of the unpacked archive would pass over."""
    return is_resource_fork(member.rpartition("/")[2]) or bool(_IN_TRASH_FOLDER.search(member))


def own_outputs(folder: str, names: Collection[str]) -> set[str]:
    """The paths of the files that lorelake's reports and exports have written, if this was their `--out` folder."""
    from lorelake_core.saving.folder import RECORD_NAME  # `search` imports this module, and needs no file locks

    if RECORD_NAME not in names:
        return set()
    record, prefix = Path(folder, RECORD_NAME), folder.rstrip(os.sep) + os.sep
    try:
        writers = {} if is_in_cloud(str(record)) else json.loads(record.read_bytes())
        return {prefix + name.replace("/", os.sep) for written in writers.values() for name in written}
    except (OSError, ValueError, AttributeError, TypeError):
        return set()
