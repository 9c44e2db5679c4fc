"""What Claude would cost for some books. It sends nothing, and writes nothing."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from lorelake_assets.incremental.jobs import Job
from lorelake_assets.library.files import present_files
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.claude.books import stored_page_sizes
from lorelake_assets.steps.claude.paid import fingerprints, open_journal
from lorelake_core.books.claude.costs import Estimate, PageSize, estimate
from lorelake_core.books.claude.journal import Round
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.workers.dispatch import Workers
from lorelake_core.workers.jobs import Failure
from lorelake_warehouse.snapshot import Snapshot


class BookEstimate(NamedTuple):
    file: LibraryFile
    page_count: int
    estimate: Estimate
    note: str | None


def estimate_books(snapshot: Snapshot, settings: Settings, progress: Progress) -> list[BookEstimate]:
    """Estimate every PDF under the settings' paths, leaving out what the lake has already paid for."""
    files = [file for file in present_files(snapshot, settings, progress) if file.kind == "module"]
    books = dict(_measured_books(snapshot, settings, {file.source_id: file for file in files if file.source_id}))
    journal = open_journal(snapshot)
    estimates = []
    first_copies: dict[str, LibraryFile] = {}
    for file in files:
        book = books[file.source_id] if file.source_id else str(file.error)
        if isinstance(book, str):
            estimates.append(BookEstimate(file, 0, Estimate(), book))
            continue
        fingerprint, pages = book
        round = journal.latest(fingerprint)
        if round is None or (settings.redo and round.is_complete):
            round = Round(0, len(pages))
        windows, note = round.windows_left(settings.window_pages), None
        if first_copies.setdefault(fingerprint, file) is not file:
            windows, note = [], f"the same pages as {first_copies[fingerprint].name}"
        elif round.is_given_up and not settings.redo:
            windows, note = [], "keeps failing, and is not sent"
        elif round.answers or round.in_batches:
            note = "partly paid for" if windows else "paid for"
        cost = estimate(pages, windows, settings.claude, settings.batch, round.cut_off_count)
        estimates.append(BookEstimate(file, len(pages), cost, note))
    return estimates


def _measured_books(
    snapshot: Snapshot, settings: Settings, files: dict[str, LibraryFile]
) -> Iterator[tuple[str, tuple[str, list[PageSize]] | str]]:
    """Each source's fingerprint and pages, from the lake if it has them; or why it cannot be read."""
    known = fingerprints(snapshot)
    for source_id, pages in stored_page_sizes(snapshot, files):
        yield source_id, (known[source_id], pages)
    jobs = (Job(source_id, file, settings) for source_id, file in files.items() if source_id not in known)
    with closing(Workers(settings.workers, settings.limits)) as workers:
        for job, book in workers.map(_measure_book, jobs):
            yield job.source_id, book.cause if isinstance(book, Failure) else book


def _measure_book(job: Job) -> tuple[str, list[PageSize]]:
    document = read_pdf(Path(job.path), ocr=False, max_pages=job.settings.max_pages)
    sizes = [PageSize.of(page.text, page.width_pt, page.height_pt, page.is_unread) for page in document.pages]
    return document.fingerprint, sizes
