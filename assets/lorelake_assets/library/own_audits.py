"""The user's audits: the SQL files in LAKE/audits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lorelake_core.text.decoding import decode_text
from lorelake_sql import Query
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store

AUDITS_FOLDER = "audits"
_SUFFIX = ".sql"


class OwnAudit(NamedTuple):
    store: Store
    file_name: str

    @property
    def name(self) -> str:
        return self.file_name[: -len(_SUFFIX)]

    @property
    def place(self) -> str:
        return f"{self.store}/{AUDITS_FOLDER}/{self.file_name}"

    @property
    def description(self) -> str:
        try:
            return self.query().description or f"The rows of {AUDITS_FOLDER}/{self.file_name}."
        except LakeError as error:
            return str(error)

    def query(self) -> Query:
        try:
            text = decode_text(self.store.read(f"{AUDITS_FOLDER}/{self.file_name}")).strip()
        except OSError as error:
            raise LakeError(f"{self.place} cannot be read: {error.strerror}. Mend or remove it.") from error
        if all(line.lstrip().startswith("--") for line in text.splitlines() if line.strip()):
            raise LakeError(f"{self.place} holds no query. Write one, or remove the file.")
        return Query(self.name, text)

    @contextmanager
    def running(self) -> Iterator[str]:
        """Gives the query's text, and names this file if the query fails."""
        text = self.query().text
        try:
            yield text
        except LakeError as error:
            raise LakeError(f"{self.place}: {error}") from error


def own_audits(store: Store) -> dict[str, OwnAudit]:
    # Editors and macOS leave hidden files beside the real ones.
    names = (name for name in store.names(AUDITS_FOLDER) if name.lower().endswith(_SUFFIX) and name[0] != ".")
    return {audit.name: audit for audit in (OwnAudit(store, name) for name in names)}
