"""Reads and edits LAKE/lorelake.toml: the library's paths and the settings of a run."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote_from_bytes, unquote_to_bytes

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.own_files import read_own_file, write_own_file
from lorelake_assets.library.paths import absolute
from lorelake_assets.library.scan import check_library_path, is_under
from lorelake_assets.library.settings import Settings, WrittenSettings
from lorelake_core.books.claude.options import ClaudeOptions, Price
from lorelake_core.books.lore.own_creatures import OwnCreature, parse_own_creatures
from lorelake_core.errors import InputError
from lorelake_core.text.decoding import decode_text
from lorelake_core.text.misspellings import suggest_key
from lorelake_core.text.syntax_errors import BrokenFileError, parse_toml
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store

SETTINGS_FILE = "lorelake.toml"
CREATURES_FILE = "creatures.toml"

_NEW_FILE = "# The library of this lake, and the settings of every run. Relative paths start from this folder.\n"
_ESCAPED_PATH = "file://"  # for a name that is not Unicode, or has control characters
_PATH_LISTS = ("paths", "forgotten")


def load_settings(store: Store, overrides: Mapping[str, Any] | None = None) -> Settings:
    """The stored settings under this run's overrides, with absolute paths."""
    stored, flags = _read(store).unwrap(), dict(overrides or {})
    _validate(store, stored)
    read_entries(store)  # a broken file stops a run before it has changed anything
    unwritten = {name: flags.pop(name) for name in list(flags) if name not in WrittenSettings.model_fields}
    unwritten["has_own_cap"] = "max_usd" in flags
    settings = _validate(store, stored | flags | {"claude": stored.get("claude", {}) | flags.get("claude", {})})
    update = _decoded_paths(store, settings) | unwritten
    return Settings(**dict(settings), creatures=_read_creatures(store)).model_copy(update=update)


def with_stored_library(store: Store, settings: Settings) -> Settings:
    """The settings, with the library's paths as lorelake.toml has them now."""
    stored = _validate(store, _read(store).unwrap())
    return settings.model_copy(update={"exclude": stored.exclude, **_decoded_paths(store, stored)})


def _decoded_paths(store: Store, written: WrittenSettings) -> dict[str, Any]:
    return {name: tuple(str(_decode_path(store, path)) for path in getattr(written, name)) for name in _PATH_LISTS}


def _read_creatures(store: Store) -> tuple[OwnCreature, ...]:
    try:
        return parse_own_creatures(read_own_file(store, CREATURES_FILE))
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except InputError as error:
        raise InputError(f"{store}/{CREATURES_FILE}: {error}") from error


def remember_paths(store: Store, paths: Sequence[Path], exclude: Sequence[str]) -> None:
    with _editing(store) as document:
        _list_paths(store, document, "paths", paths)
        _unlist_paths(store, document, "forgotten", lambda path: path in paths)
        for pattern in exclude:
            if pattern not in document.setdefault("exclude", tomlkit.array()):
                document["exclude"].append(pattern)


def remove_paths(store: Store, places: Sequence[str], passed_over: Sequence[str]) -> None:
    """Remove every path under these places from the library, and have later scans skip `passed_over`."""
    with _editing(store) as document:
        for name in _PATH_LISTS:
            _unlist_paths(store, document, name, lambda path: is_under(str(path), places))
        _list_paths(store, document, "forgotten", [Path(place) for place in passed_over])


def _list_paths(store: Store, document: Any, name: str, paths: Sequence[Path]) -> None:
    listed = {_decode_path(store, entry) for entry in document.get(name, ())}
    for path in dict.fromkeys(paths):
        if path not in listed:
            document.setdefault(name, tomlkit.array().multiline(True))
            document[name].append(_encode_path(path))


def _unlist_paths(store: Store, document: Any, name: str, is_unwanted: Callable[[Path], bool]) -> None:
    for index, entry in reversed(list(enumerate(document.get(name, ())))):
        if is_unwanted(_decode_path(store, entry)):
            del document[name][index]


@contextmanager
def _editing(store: Store) -> Iterator[Any]:
    """Open the settings with their comments and layout, and save them afterwards if they changed."""
    with store.lock("settings"):
        document = _read(store)
        _validate(store, document.unwrap())
        before = tomlkit.dumps(document)
        yield document
        if tomlkit.dumps(document) != before:
            write_own_file(store, SETTINGS_FILE, tomlkit.dumps(document).encode())


def _read(store: Store) -> tomlkit.TOMLDocument:
    try:
        text = re.sub(r"\r\n?", "\n", decode_text(read_own_file(store, SETTINGS_FILE)))
    except (FileNotFoundError, NotADirectoryError):
        text = _NEW_FILE
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        try:
            parse_toml(text)  # which gives every fault a line and a remedy
        except BrokenFileError as fault:
            raise InputError(f"{store}/{SETTINGS_FILE}, {fault}") from error
        raise InputError(f"{store}/{SETTINGS_FILE} is not valid TOML: {error}. Mend it.") from error


def _validate(store: Store, values: Mapping[str, Any]) -> WrittenSettings:
    try:
        return WrittenSettings.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        where = f"{store}/{SETTINGS_FILE}: `{'.'.join(str(part) for part in fault['loc'] if isinstance(part, str))}`"
        if fault["type"] == "extra_forbidden":
            section = (WrittenSettings, ClaudeOptions, Price, Price)[len(fault["loc"]) - 1]
            key = str(fault["loc"][-1])
            remedy = suggest_key(key, section.model_fields)
            if key in WrittenSettings.model_fields:
                remedy = "Move it above the first [heading], since a heading takes in every line below it."
            elif key in ClaudeOptions.model_fields:
                remedy = "Put it under a line that reads [claude]."
            raise InputError(f"{where} is not a setting. {remedy}") from error
        if fault["type"] == "missing":
            raise InputError(f"{where} is missing. Add it.") from error
        cause = fault["msg"].replace("a valid tuple", "a list in square brackets").removeprefix("Input ")
        raise InputError(f"{where} cannot be {fault['input']!r}: {cause}. Change or remove it.") from error


def _encode_path(path: Path) -> str:
    if re.search(r"[\x00-\x1f\ud800-\udfff]", str(path)):
        return _ESCAPED_PATH + quote_from_bytes(os.fsencode(path))
    return str(path)


def _decode_path(store: Store, text: str) -> Path:
    if not text.strip() or re.search(r"[\x00-\x1f]", text):
        raise InputError(
            f"{store}/{SETTINGS_FILE}: {text!r} is not a path. Mend it; a Windows path needs 'single quotes'."
        )
    if text.startswith(_ESCAPED_PATH):
        text = os.fsdecode(unquote_to_bytes(text.removeprefix(_ESCAPED_PATH)))
    try:
        os.fsencode(text)
    except UnicodeEncodeError:  # a scheduler may start a run in an ASCII locale
        text = os.fsdecode(text.encode())
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises for an unknown user)
    if not path.is_absolute() and store.local is not store:
        raise InputError(
            f"{store}/{SETTINGS_FILE}: {text} is relative, and a lake in S3 has no folder to start from. "
            "Write the whole path."
        )
    return absolute(path if path.is_absolute() else store.root / path)


def add_to_library(store: Store, paths: Sequence[Path], exclude: Sequence[str]) -> None:
    """Write paths and patterns to lorelake.toml. A wrong call, or a lake from a newer version, changes nothing."""
    is_new_lake = read_latest(store).number == 0
    known = load_settings(store).paths
    if not paths and not known and is_new_lake:
        raise InputError(f"The lake at {store} has no library yet. Give it one with `lorelake run FOLDER`.")
    remember_paths(store, checked_paths(paths, known), exclude)


def checked_paths(paths: Sequence[Path], known: Sequence[str] = ()) -> list[Path]:
    """The paths made absolute. Each must exist, unless it is known and so may be on a drive that is away."""
    added = [absolute(path.expanduser()) for path in paths]
    for path in added:
        check_library_path(path, is_known=str(path) in known)
    return added
