"""What Claude would cost for some books. It sends nothing, and writes nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from lorelake_core.workers.sharing import Workers

from lorelake_assets.incremental.jobs import Job
from lorelake_assets.library.files import present_files
from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.document_rows import fingerprints
from lorelake_assets.steps.books.pages import read_pages
from lorelake_assets.steps.claude.books import page_sizes
from lorelake_assets.steps.claude.paid import open_journal
from lorelake_core.books.claude.costs import Estimate, PageSize, estimate
from lorelake_core.books.claude.journal import Round
from lorelake_warehouse.arrow import split_by_source
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.documents import DOCUMENTS, PAGES


class BookEstimate(NamedTuple):
    file: LibraryFile
    page_count: int
    estimate: Estimate
    note: str | None


def estimate_books(snapshot: Snapshot, settings: Settings, progress: Progress) -> list[BookEstimate]:
    """For every PDF under the settings' paths, less what the lake has already paid for."""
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
        estimates.append(
            BookEstimate(file, len(pages), estimate(pages, windows, settings.claude, settings.batch), note)
        )
    return estimates


def _measured_books(
    snapshot: Snapshot, settings: Settings, files: dict[str, LibraryFile]
) -> Iterator[tuple[str, tuple[str, list[PageSize]] | str]]:
    """Each source's fingerprint and pages, from the lake if it has them; or why it cannot be read."""
    known = fingerprints(snapshot)
    for data in snapshot.pieces(PAGES, files):
        for source_id, pages in split_by_source(data).items():
            yield source_id, (known[source_id], page_sizes(pages))
    without_ocr = settings.model_copy(update={"ocr": False})
    jobs = (Job(source_id, file, without_ocr, {}) for source_id, file in files.items() if source_id not in known)
    workers = Workers(settings.workers)
    try:
        for result in workers.map(read_pages, jobs):
            if result.error:
                yield result.source_id, result.error
            else:
                fingerprint = result.tables[DOCUMENTS.name]["fingerprint"][0].as_py()
                yield result.source_id, (fingerprint, page_sizes(result.tables[PAGES.name]))
    finally:
        workers.close()
