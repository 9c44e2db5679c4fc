"""Reads and edits LAKE/corrections.toml."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from lorelake_assets.library.own_files import read_own_file, write_own_file
from lorelake_core.corrections.file import NEW_FILE, Entry, parse_entries
from lorelake_core.errors import InputError
from lorelake_core.text.decoding import decode_text
from lorelake_core.text.syntax_errors import BrokenFileError
from lorelake_warehouse.store import Store

CORRECTIONS_FILE = "corrections.toml"

_parse_once = lru_cache(maxsize=1)(parse_entries)  # several steps of a run ask


@dataclass
class CorrectionsFile:
    store: Store
    text: str
    newline: str = "\n"

    @classmethod
    def read(cls, store: Store) -> "CorrectionsFile":
        try:
            text = decode_text(read_own_file(store, CORRECTIONS_FILE))
        except (FileNotFoundError, NotADirectoryError):
            return cls(store, NEW_FILE)
        return cls(store, re.sub(r"\r\n?", "\n", text), "\r\n" if "\r\n" in text else "\n")

    @property
    def entries(self) -> list[Entry]:
        try:
            return _parse_once(self.text)
        except BrokenFileError as error:
            raise InputError(f"{self.store}/{CORRECTIONS_FILE}, {error}") from error


def read_entries(store: Store) -> list[Entry]:
    return CorrectionsFile.read(store).entries


@contextmanager
def editing(store: Store) -> Iterator[CorrectionsFile]:
    """Open the file under a lock, and save it afterwards if its text has changed and is still valid."""
    with store.lock("corrections-file"):
        file = CorrectionsFile.read(store)
        before, _ = file.text, file.entries
        yield file
        if file.text != before:
            _ = file.entries
            write_own_file(store, CORRECTIONS_FILE, file.text.replace("\n", file.newline).encode())
