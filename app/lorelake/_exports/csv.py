"""The tables, as CSV files that a spreadsheet opens with every value intact."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import lorelake_sql
from lorelake._exports import Exported
from lorelake._exports.sources import FINISHED, Selection
from lorelake._values import cell_text, csv_line, is_formula, printable
from lorelake_assets.library.scan import NOUNS
from lorelake_core.saving.folder import OutputFolder
from lorelake_warehouse.connection import Connection, plain_errors
from lorelake_warehouse.tables import TABLES

# What Excel holds: rows under a header, and UTF-16 units in a cell.
MAX_ROWS = 1_048_575
MAX_CELL_UNITS = 32_767

_TABLES_BY_KIND = {
    "module": (
        *("modules", "dungeons", "levels", "areas", "passages", "monsters", "area_monsters", "pages"),
        *("level_maps", "area_pins"),
    ),
    "scene": (
        *("scenes", "scene_classes", "instances", "terrain_boxes", "off_palette_colours", "side_counts"),
        *("placements", "road_nodes", "road_links", "water_levels", "questions"),
    ),
}
_BATCH_ROWS = 2048

_MOST_EXACT = 10**15  # a spreadsheet keeps 15 digits

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_PUNCTUATION = r"[\s.,:/()%$€£¥+-]"
# Text that some spreadsheet, in some region, takes for another type. Longer text never is.
_CONVERTED = re.compile(
    rf"(?=.*\d)(?:\d|{_PUNCTUATION}|{_MONTH}|(?<=[\d.])[et](?=[+-]?\d)|(?<![a-z])[ap]m\b|(?<=\d )[ap]\b)+"
    r"|\s*(?:true|false|#(?:n/a|(?:div/0|null|num|ref|value)!|name\?))\s*",
    re.IGNORECASE,
)
_LONGEST_CONVERTED = 400
_SHOWN_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")  # from 12 digits, it is shown and saved as 1.23457E+11


def write(selection: Selection, folder: OutputFolder, decimal_comma: bool = False) -> Exported:
    finished = [row for row in selection.sources if row["status"] in FINISHED]
    totals = Counter(row["kind"] for row in finished)
    with selection.connect() as connection, plain_errors():
        for name in chain(("sources", "disputes", "corrections"), *(_TABLES_BY_KIND[kind] for kind in totals)):
            source_ids = [row["source_id"] for row in (selection.sources if name == "sources" else finished)]
            columns = [*(() if name == "sources" else ["source_name"]), *TABLES[name].column_names]
            _write_table(folder, name, columns, _rows(connection, name, columns, source_ids), decimal_comma)
    return Exported({noun: totals[kind] for kind, noun in NOUNS.items()}, selection.unfinished())


def _rows(connection: Connection, table: str, columns: list[str], source_ids: list[str]) -> Iterator[tuple[Any, ...]]:
    query = lorelake_sql.load("exports", "table_rows").text
    for batch in connection.sql(query, params={"table": table, "source_ids": source_ids}).to_arrow_reader(_BATCH_ROWS):
        yield from zip(*(batch[name].to_pylist() for name in columns), strict=True)


def _write_table(
    folder: OutputFolder, table: str, columns: list[str], rows: Iterator[tuple[Any, ...]], decimal_comma: bool
) -> None:
    delimiter = ";" if decimal_comma else ","
    for part, first_rows in enumerate(chain([list(islice(rows, 1))], ([row] for row in rows)), start=1):
        sheet = table if part == 1 else f"{table}-{part}"
        with folder.open(f"{sheet}.csv") as file:
            # Without the byte order mark, Excel reads the file in the system's old code page.
            file.write(codecs.BOM_UTF8 + f"{csv_line(columns, delimiter)}\r\n".encode())
            for number, row in enumerate(chain(first_rows, islice(rows, MAX_ROWS - 1)), start=2):
                cells = [spreadsheet_cell(value, decimal_comma) for value in row]
                for index, cell in enumerate(cells):
                    if len(cell) > MAX_CELL_UNITS // 2:
                        cells[index] = _fitted(folder, f"long-cells/{sheet}-{number}-{columns[index]}.txt", cell)
                file.write(f"{csv_line(cells, delimiter)}\r\n".encode())


def _fitted(folder: OutputFolder, overflow_name: str, cell: str) -> str:
    units = cell.encode("utf-16-le")
    if len(units) <= 2 * MAX_CELL_UNITS:
        return cell
    folder.write(overflow_name, cell)
    ending = f"… [whole in {overflow_name}]"
    return units[: 2 * (MAX_CELL_UNITS - len(ending))].decode("utf-16-le", errors="ignore") + ending


def spreadsheet_cell(value: Any, decimal_comma: bool = False) -> str:
    """Format a value so that a spreadsheet keeps it unchanged.

    Text that would be run or converted gets a leading apostrophe. So does text that already has one, so that the change
    can be undone.
    """
    if isinstance(value, float):
        return repr(value).replace(".", ",") if decimal_comma else repr(value)
    if isinstance(value, int) and abs(value) < _MOST_EXACT:
        return cell_text(value)
    text = _list_text(value) if isinstance(value, list) else cell_text(value)
    return printable(f"'{text}" if text.startswith("'") or is_formula(text) or _is_converted(text) else text)


def _list_text(items: list[Any]) -> str:
    if all(isinstance(item, str) for item in items):
        return "\n".join(" ".join(item.splitlines()) for item in items)
    return "; ".join(map(str, items)) if all(isinstance(item, int) for item in items) else cell_text(items)


def _is_converted(text: str) -> bool:
    return (
        len(text) <= _LONGEST_CONVERTED and not _SHOWN_AS_WRITTEN.fullmatch(text) and bool(_CONVERTED.fullmatch(text))
    )
