"""A lake's books, as the Claude reader needs them."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
from lorelake_core.workers.sharing import Workers

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.plan import Plan
from lorelake_core.books.claude.costs import PageSize
from lorelake_core.books.claude.orders import Book
from lorelake_core.books.survey.asking import interleave
from lorelake_core.books.survey.pictures import render_pages
from lorelake_core.books.survey.requests import ImagePart, Part
from lorelake_core.errors import InputError
from lorelake_warehouse.arrow import column_values, split_by_source
from lorelake_warehouse.declaration import Column, Table
from lorelake_warehouse.tables.documents import PAGES

# Never stored: it only carries a worker's result.
_PICTURES = Table("pictures", "", (), (Column("jpeg", "blob", ""),))


def load_books(plan: Plan, workers: Workers, source_ids: Collection[str]) -> list[Book]:
    """In the order of their paths."""
    books = dict(_books(plan, workers, source_ids))
    return [books[source_id] for source_id in plan.files if source_id in books]


def page_sizes(pages: pa.Table) -> list[PageSize]:
    columns = (column_values(pages, name) for name in ("text", "width_pt", "height_pt", "is_unread"))
    return [PageSize.of(*values) for values in zip(*columns, strict=True)]


def _books(plan: Plan, workers: Workers, source_ids: Collection[str]) -> Iterator[tuple[str, Book]]:
    for data in plan.snapshot.pieces(PAGES, source_ids):
        for source_id, pages in split_by_source(data).items():
            parts = partial(_window_parts, plan, workers, source_id)
            yield source_id, Book(plan.fingerprints[source_id], plan.files[source_id].name, page_sizes(pages), parts)


def _window_parts(plan: Plan, workers: Workers, source_id: str, first_page: int, last_page: int) -> list[Part]:
    """A worker draws the pages, so a file that crashes MuPDF loses no answer in flight."""
    job = Job(source_id, plan.files[source_id], plan.settings, {}, range(first_page, last_page + 1))
    [result] = workers.map(_draw_pages, [job])
    if result.error:
        raise InputError(f"Its pages could not be drawn: {result.error.rstrip('.')}.")
    texts = column_values(plan.snapshot.read_sources(PAGES, {source_id}), "text")[first_page - 1 : last_page]
    return interleave(first_page, texts, list(map(ImagePart, result.tables[_PICTURES.name]["jpeg"].to_pylist())))


def _draw_pages(job: Job) -> Output:
    pictures = render_pages(Path(job.file.exact["path"]), job.attached)
    return Output({_PICTURES: [{"jpeg": picture.data} for picture in pictures]})
