"""The files that users write by hand. Each has a spare, which stands in for it if it is lost or cut short."""

import re
import tomllib
from collections.abc import Callable

from lorelake_assets.library.progress import Progress
from lorelake_core.corrections.file import parse_entries
from lorelake_core.errors import InputError
from lorelake_core.text.decoding import decode_text
from lorelake_warehouse.spares import spare_key
from lorelake_warehouse.store import Store

_PARSERS: dict[str, Callable[[str], object]] = {
    "corrections.toml": parse_entries,
    "creatures.toml": tomllib.loads,
    "lorelake.toml": tomllib.loads,
}
_LOCK = "own-files"
_ENTRY_HEADER = re.compile(r"^[ \t]*\[\[", re.MULTILINE)
_REST_OF_AN_ENTRY = re.compile(r"\s*[^\s#\[].*\n\s*\[\[", re.DOTALL)


def read_own_file(store: Store, name: str) -> bytes:
    """The file, or its spare if it is damaged. Raises FileNotFoundError if there is neither."""
    content, spare = _read_both(store, name)
    if spare and _damage(name, content, spare):
        return spare
    if content is None:
        raise FileNotFoundError(name)
    return content


def write_own_file(store: Store, name: str, content: bytes) -> None:
    with store.lock(_LOCK):
        store.write(name, content)
        store.write(spare_key(name), content)


def keep_own_files(store: Store, progress: Progress) -> None:
    """Put back the files that are damaged, and bring the spares of those that were edited up to date.

    A command does this before it edits one, since saving replaces the spare and so hides what had happened.
    """
    for name in _PARSERS:
        content, spare = _read_both(store, name)
        if content != spare:
            with store.lock(_LOCK):
                _keep(store, name, progress)


def _keep(store: Store, name: str, progress: Progress) -> None:
    content, spare = _read_both(store, name)
    if spare and (damage := _damage(name, content, spare)):
        store.write(name, spare)
        progress.notice(
            f"warning: {store}/{name} was {damage}, and has been restored from its spare. "
            "To empty it on purpose, leave one comment line in it."
        )
    elif content and _is_valid(name, content):
        if spare and spare.startswith(content) and _lost_text(content, spare).strip():
            earlier = spare_key(f"longer-{name}")
            store.write(earlier, spare)
            progress.notice(
                f"{store}/{name} ends sooner than it did. If you did not delete its last lines, "
                f"take them from {store}/{earlier}."
            )
        store.write(spare_key(name), content)


def _damage(name: str, content: bytes | None, spare: bytes) -> str | None:
    """How the file was damaged since it equalled its spare; None if a person could have meant it to be so."""
    if content == spare:
        return None
    if content is None:
        damage = "missing"
    elif not content:
        damage = "empty"
    elif _is_zeroed(content, spare):
        damage = "overwritten with zeros"
    elif spare.startswith(content) and _is_cut_short(name, content, spare):
        damage = "cut short"
    else:
        return None
    return damage if _is_valid(name, spare) else None


def _is_zeroed(content: bytes, spare: bytes) -> bool:
    """Whether it has zeros where the spare has text, as after a power cut. UTF-16 has zeros too, but among new text."""
    if not content.strip(b"\0"):
        return True
    changed = {byte for byte, earlier in zip(content, spare, strict=False) if byte != earlier}
    return changed == {0}


def _is_cut_short(name: str, content: bytes, spare: bytes) -> bool:
    """Whether this beginning of the spare ends where nobody who deletes the last lines would stop."""
    if not _is_valid(name, content):
        return True
    lost = _lost_text(content, spare)
    rest_of_line, _, later_lines = lost.partition("\n")
    is_within_a_line = not _text(content).endswith("\n") and bool(rest_of_line.strip())
    is_within_an_entry = bool(_ENTRY_HEADER.search(_text(content)) and _REST_OF_AN_ENTRY.match(lost))
    return (is_within_a_line and bool(later_lines.strip())) or is_within_an_entry


def _lost_text(content: bytes, spare: bytes) -> str:
    return _text(spare)[len(_text(content)) :]


def _is_valid(name: str, content: bytes) -> bool:
    try:
        _PARSERS[name](_text(content))
    except (InputError, ValueError, RecursionError):
        return False
    return True


def _text(content: bytes) -> str:
    return re.sub(r"\r\n?", "\n", decode_text(content))


def _read_both(store: Store, name: str) -> tuple[bytes | None, bytes | None]:
    return _read(store, name), _read(store, spare_key(name))


def _read(store: Store, key: str) -> bytes | None:
    try:
        return store.read(key)
    except (FileNotFoundError, NotADirectoryError):
        return None
