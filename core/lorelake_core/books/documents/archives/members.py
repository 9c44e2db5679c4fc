"""The files in an archive, and their names. A name is only ever looked up in its archive, and never on a disk."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

ZIP, PDF = ".zip", ".pdf"
CHUNK_BYTES = 2**20
_MAX_PARTS = 32  # of a name. Any folders above these are left out.


class Member(NamedTuple):
    packed_bytes: int
    measure: Callable[[int], int]  # its unpacked size, counted no further than just past this many bytes
    chunks: Callable[[], Iterator[bytes]]  # its content, which is never more than was measured


class Archive(NamedTuple):
    members: dict[str, Member]  # by relative path, with forward slashes
    is_also_a_book: bool = False


def is_zip(name: str) -> bool:
    return name.casefold().endswith(ZIP)


def file_on_disk(path: Path) -> Path:
    """The archive that the path leads into, or else the path itself."""
    archives = (place for place in reversed(path.parents) if place.name.casefold().endswith((ZIP, PDF)))
    return next((place for place in archives if place.is_file()), path)


def by_clean_name(members: Sequence[tuple[str, Member]]) -> dict[str, Member]:
    """Give each member a relative path that no other member, and no folder, has: `a.pdf`, then `a (2).pdf`."""
    names = [_clean(name) for name, _ in members]
    folders = set()
    for name in names:
        while (name := name.rpartition("/")[0]) and name not in folders:
            folders.add(name)
    reserved, last_number = folders.union(names), dict[str, int]()
    named: dict[str, Member] = {}
    for name, (_, member) in zip(names, members, strict=True):
        distinct = name
        if name in named or name in folders:
            suffix = PurePosixPath(name).suffix
            while distinct in reserved:
                last_number[name] = last_number.get(name, 1) + 1
                distinct = f"{name.removesuffix(suffix)} ({last_number[name]}){suffix}"
            reserved.add(distinct)
        named[distinct] = member
    return named


def _clean(name: str) -> str:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name).replace("\0", ""))
    return "/".join([part for part in parts if part.strip(". ")][-_MAX_PARTS:]) or "_"
