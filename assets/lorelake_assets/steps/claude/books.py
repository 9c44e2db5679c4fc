"""A lake's books, as the Claude reader needs them."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from lorelake_assets.incremental.jobs import Job
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.steps.claude.paid import fingerprints
from lorelake_core.books.claude.costs import PageSize
from lorelake_core.books.claude.orders import BookToSend
from lorelake_core.books.survey.asking import interleave
from lorelake_core.books.survey.pictures import render_pages
from lorelake_core.books.survey.requests import ImagePart, Part
from lorelake_core.errors import InputError
from lorelake_core.workers.dispatch import Workers
from lorelake_core.workers.jobs import Failure
from lorelake_warehouse.arrow import column_values, split_by_source
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.books import PAGES


def load_books(plan: Plan, workers: Workers, source_ids: Collection[str]) -> list[BookToSend]:
    """These books, in the order of their paths."""
    known, sizes = fingerprints(plan.snapshot), dict(stored_page_sizes(plan.snapshot, source_ids))
    jobs = (Job(source_id, file, plan.settings) for source_id, file in plan.files(sizes).items())
    return [
        BookToSend(
            known[job.source_id], job.file.name, sizes[job.source_id], partial(_window_parts, plan, workers, job)
        )
        for job in jobs
    ]


def stored_page_sizes(snapshot: Snapshot, source_ids: Collection[str]) -> Iterator[tuple[str, list[PageSize]]]:
    for data in snapshot.pieces(PAGES, source_ids):
        for source_id, pages in split_by_source(data).items():
            columns = (column_values(pages, name) for name in ("text", "width_pt", "height_pt", "is_unread"))
            yield source_id, [PageSize.of(*values) for values in zip(*columns, strict=True)]


def _window_parts(plan: Plan, workers: Workers, job: Job, first_page: int, last_page: int) -> list[Part]:
    """The text and picture of each page. A worker draws them, so a crash in MuPDF loses no answer in flight."""
    [(_, pictures)] = workers.map(partial(_draw_pages, range(first_page, last_page + 1)), [job])
    if isinstance(pictures, Failure):
        raise InputError(f"Its pages could not be drawn: {pictures.cause.rstrip('.')}.")
    texts = column_values(plan.snapshot.read_sources(PAGES, {job.source_id}), "text")[first_page - 1 : last_page]
    return interleave(first_page, texts, pictures)


def _draw_pages(pages: range, job: Job) -> list[ImagePart]:
    return list(render_pages(Path(job.path), pages))
