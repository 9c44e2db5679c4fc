"""Finds the books and maps that a user names."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import lorelake_sql
from lorelake_assets.library.paths import absolute, path_key
from lorelake_assets.library.scan import NOUNS, Kind
from lorelake_core.errors import InputError
from lorelake_core.text.search_words import fold_words, padded
from lorelake_warehouse.connection import Connection, fetch


class _Copy(NamedTuple):
    source_id: str
    path: PurePath
    title: str


def chosen_sources(connection: Connection, names: Sequence[str], kinds: Sequence[Kind] = tuple(NOUNS)) -> set[str]:
    """Return the ids of the sources that best match each name."""
    rows = fetch(connection, lorelake_sql.load("views", "source_names").text, {"kinds": list(kinds)}).values
    copies = [_Copy(source_id, PurePath(path_key(path)), title) for source_id, path, title in rows]
    chosen = set()
    for name in names:
        found = _best_fits(copies, name) if name.strip() else []
        if not found:
            raise InputError(
                f"The lake has no {' or '.join(NOUNS[kind] for kind in kinds)} called {name!r}. "
                'Give a title, a file or a folder: `lorelake sql "select path from sources"` lists the files.'
            )
        chosen |= {copy.source_id for copy in found}
    return chosen


def _best_fits(copies: list[_Copy], name: str) -> list[_Copy]:
    place = PurePath(path_key(str(absolute(Path(name)))))
    folded, words = path_key(name).casefold(), padded(name)
    tail = f"/{PurePath(folded).as_posix()}"
    return (
        [copy for copy in copies if name == copy.source_id or place == copy.path]
        or [copy for copy in copies if copy.path.as_posix().casefold().endswith(tail)]
        or [copy for copy in copies if folded in (copy.path.stem.casefold(), copy.title.casefold())]
        or [copy for copy in copies if copy.path.is_relative_to(place)]
        or [copy for copy in copies if fold_words(name) and words in padded(copy.title) + padded(copy.path.stem)]
    )
