"""Reads rows from a file of JSON lines, a JSON list, CSV or Parquet."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from lorelake._values import Row
from lorelake_core.errors import InputError
from lorelake_core.text.decoding import decode_text
from lorelake_core.text.display import unreadable

_PARQUET_MARK = b"PAR1"
_SPACE = re.compile(r"\s*")
_LONGEST_CELL = 2**30


def read_rows(path: Path, without: Collection[str] = ()) -> Iterator[tuple[str, Row]]:
    """Yield each row with its place, as a message would name it. Parquet's columns in `without` are not read."""
    try:
        with path.open("rb") as file:
            is_parquet = file.peek(4)[:4] == _PARQUET_MARK
            text = "" if is_parquet else decode_text(file.read())
    except OSError as error:
        raise unreadable(path, error) from error
    is_json = text.lstrip()[:1] in ("{", "[")
    for place, row in (
        _parquet_rows(path, without) if is_parquet else _json_rows(path, text) if is_json else _csv_rows(text)
    ):
        if not isinstance(row, dict):
            raise InputError(f'{path}, {place} is not an object. Write each as {{"uid": ..., "reply": ...}}.')
        yield f"{path}, {place}", {str(name).strip().casefold(): value for name, value in row.items()}


def _parquet_rows(path: Path, without: Collection[str]) -> Iterator[tuple[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file, pq.ParquetFile(file) as parquet:
            columns = [name for name in parquet.schema_arrow.names if name not in without]
            rows = (row for batch in parquet.iter_batches(256, columns=columns) for row in batch.to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, start=1))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is cut short or damaged. Export or copy it again.") from error


def _json_rows(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    """Values may follow each other on one line each or on several, and a list stands for its items."""
    decoder, line, start, end = json.JSONDecoder(strict=False), 1, 0, 0
    while (blank := _SPACE.match(text, end)) and blank.end() < len(text):
        line, start = line + text.count("\n", start, blank.end()), blank.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            place = getattr(error, "lineno", line)
            raise InputError(f"{path}, line {place} is not valid JSON, or is cut short. Mend or remove it.") from error
        if isinstance(value, list):
            yield from ((f"item {number}", row) for number, row in enumerate(value, start=1))
        else:
            yield f"line {line}", value


def _csv_rows(text: str) -> Iterator[tuple[str, Any]]:
    text = text.lstrip()
    header = re.split(r"[\r\n]", text, maxsplit=1)[0]
    csv.field_size_limit(_LONGEST_CELL)
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=header.count), skipinitialspace=True)
    return ((f"line {rows.line_num}", row) for row in rows if any(row.values()))
