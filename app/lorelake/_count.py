"""Answers one counting question about one map of a lake."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import lorelake_sql
from lorelake._values import Row
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.record import SIDES
from lorelake_sql.counting import counting_query
from lorelake_warehouse.connection import Connection, fetch
from lorelake_warehouse.tables.maps import COUNTED_TABLES

_MAX_NAMES_LISTED = 20


class Question(NamedTuple):
    target: str
    side: str | None = None
    along_bank: bool = False
    on_path: bool = False
    territory: str | None = None


def count(connection: Connection, scene: str | os.PathLike[str], question: Question) -> Path:
    """Run a count into the one-row temporary table `counted`, and return the map's path."""
    side = question.side and question.side.lower()
    if side not in (None, *SIDES):
        raise InputError(f"There is no side named {question.side!r}. The sides are: {', '.join(SIDES)}.")
    if question.along_bank and not side:
        raise InputError(f"Counting along the bank needs a side. Give one of: {', '.join(SIDES)}.")
    found = _find_map(connection, os.fspath(scene))
    path, source = Path(found["path"]), {"source_id": found["source_id"]}
    # Shadow each table with this map's rows, or the query would work through every map of the lake.
    for table in COUNTED_TABLES:
        own_rows = f"from {table.name} where source_id = $source_id"
        fetch(connection, f"create temporary table {table.name} as {own_rows}", source)
    names = fetch(connection, lorelake_sql.load("views", "countable_names").text).records()
    targets, territories = ([row["name"] for row in names if row[kind]] for kind in ("is_target", "is_territory"))
    question = question._replace(
        target=_catalog_spelling(question.target, targets),
        side=side,
        territory=question.territory and _catalog_spelling(question.territory, territories),
    )
    fetch(connection, f"create temporary table counted as {counting_query('count').text}", source | question._asdict())
    [(fault, orientation)] = fetch(connection, "select fault, trace.river_orientation from counted").values
    if fault:
        raise InputError(f"{path.name} {_explain(fault, question, orientation, targets, territories)}")
    fetch(connection, "alter table counted drop column fault")
    return path


def _find_map(connection: Connection, name: str) -> Row:
    spellings = {"name": name, "path": str(Path(name).resolve())}
    spellings = {key: os.fsencode(text).decode(errors="backslashreplace") for key, text in spellings.items()}
    found = fetch(connection, lorelake_sql.load("views", "maps_named").text, spellings).records()
    if not found:
        raise InputError(f"The lake has no map named {name!r}. Give its file name or path, after `lorelake run` on it.")
    if len(found) > 1:
        paths = _listing([row["path"] for row in found])
        raise InputError(f"{len(found)} maps are named {name!r}. Give one of their paths: {paths}.")
    [row] = found
    if row["status"] != "ok":
        cause = row["error"] or "It is still to be read. Use `lorelake run`."
        raise InputError(f"{Path(row['path']).name} cannot be counted. {cause}")
    return row


def _catalog_spelling(name: str, known: Sequence[str]) -> str:
    """The catalog's spelling of a name, so that `Lamp post` finds `lamp_post`."""
    alike = [each for each in known if each.casefold().replace(" ", "_") == name.casefold().replace(" ", "_")]
    return alike[0] if len(alike) == 1 else os.fsencode(name).decode(errors="replace")


def _explain(fault: str, question: Question, orientation: str, targets: list[str], territories: list[str]) -> str:
    def give_role(role: str) -> str:
        return f'If a class of its catalog is one, give that class "role": "{role}" and run again.'

    match fault:
        case "unknown_target":
            remedy = f"It has: {_listing(targets)}." if targets else "Its catalog has no object_placement class."
            return f"has no object class or family named {question.target!r}. {remedy}"
        case "no_such_side":
            sides = "left or right" if orientation == "vertical" else "above or below"
            return f"has a {orientation} river, which has no side {question.side!r}. Ask for {sides}."
        case "no_such_territory":
            remedy = f"It has: {_listing(territories)}." if territories else give_role("territory")
            return f"has no territory named {question.territory!r}. {remedy}"
        case _:
            role = fault.removeprefix("no_")
            return f"has no {role}. {give_role(role)}"


def _listing(names: Sequence[str]) -> str:
    return ", ".join(names[:_MAX_NAMES_LISTED]) + (", ..." if len(names) > _MAX_NAMES_LISTED else "")
