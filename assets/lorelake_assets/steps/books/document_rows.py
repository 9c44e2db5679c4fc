"""A Document as rows of `documents`, `pages` and `page_lines`, and back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from itertools import repeat
from typing import Any

import pyarrow as pa

from lorelake_assets.incremental.jobs import Job
from lorelake_core.books.documents.model import Document, Line, Page
from lorelake_warehouse.arrow import column_values, from_columns, from_rows
from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables.books import DOCUMENTS, PAGE_LINES, PAGES

_PAGE_FIELDS = [field.name for field in fields(Page) if field.name != "lines"]
_DOCUMENT_FIELDS = [field.name for field in fields(Document) if field.name != "pages"]


def document_rows(source_id: str, document: Document) -> dict[Table, pa.Table]:
    lines = [line for page in document.pages for line in page.lines]
    line_columns: dict[str, Sequence[Any]] = {
        "source_id": [source_id] * len(lines),
        "page": [page.page for page in document.pages for _ in page.lines],
        "position": [position for page in document.pages for position in range(1, len(page.lines) + 1)],
    }
    line_values = list(zip(*lines, strict=True)) or [()] * len(Line._fields)
    pages = ({"source_id": source_id} | {name: getattr(page, name) for name in _PAGE_FIELDS} for page in document.pages)
    whole = {name: getattr(document, name) for name in _DOCUMENT_FIELDS}
    return {
        PAGES: from_rows(PAGES, pages),
        PAGE_LINES: from_columns(PAGE_LINES, {**line_columns, **dict(zip(Line._fields, line_values, strict=True))}),
        DOCUMENTS: from_rows(DOCUMENTS, [{"source_id": source_id, "page_count": len(document.pages), **whole}]),
    }


def load_document(job: Job) -> Document:
    data = job.data(PAGE_LINES)
    values = zip(*(_line_values(data, name) for name in Line._fields), strict=True)
    lines = map(tuple.__new__, repeat(Line), values)  # `Line._make`, without a Python call for each line
    lines_by_page = defaultdict(list)
    for page, line in zip(column_values(data, "page"), lines, strict=True):
        lines_by_page[page].append(line)
    pages = [
        Page(lines=lines_by_page[row["page"]], **{name: row[name] for name in _PAGE_FIELDS if row[name] is not None})
        for row in job.rows(PAGES)
    ]
    [whole] = job.rows(DOCUMENTS)
    return Document(pages=pages, **{name: whole[name] for name in _DOCUMENT_FIELDS})


def _line_values(data: pa.Table, name: str) -> list[Any]:
    """One field of every line. Rows stored before its column was declared have nulls, which become the default."""
    values = column_values(data, name)
    if not data[name].null_count:
        return values
    return [Line._field_defaults[name] if value is None else value for value in values]
