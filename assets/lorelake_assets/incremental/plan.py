"""Compares the ledgers with the library, to find the rows that are out of date."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from lorelake_assets.incremental.last_good import last_good_sources
from lorelake_assets.incremental.step import Attachments, Step
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.identity import LibraryFile, short_digest
from lorelake_assets.library.scan import is_under
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.books.document_rows import fingerprints
from lorelake_warehouse.ledger import LedgerEntry
from lorelake_warehouse.manifest import Manifest, Segment
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.library import FILES


class Task(NamedTuple):
    source_id: str
    input_digest: str
    input_bytes: int


# Every step of a run starts from the same files.
@lru_cache(maxsize=1)
def _files_by_source(store: Store, segments: tuple[Segment, ...]) -> dict[str, LibraryFile]:
    return files_by_source(Snapshot(store, Manifest(steps={FILES.name: segments})))


class Plan:
    def __init__(self, steps: Sequence[Step], snapshot: Snapshot, settings: Settings) -> None:
        self.steps = steps
        self.snapshot = snapshot
        self.settings = settings
        present = _files_by_source(snapshot.store, snapshot.manifest.segments(FILES.name))
        self.last_good = last_good_sources(steps, snapshot, present)
        self.files = present | self.last_good
        self._attachments: dict[Step, Attachments] = {}

    def attachments(self, step: Step) -> Attachments:
        if step not in self._attachments:
            self._attachments[step] = step.attach(self.snapshot, self.settings)
        return self._attachments[step]

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return fingerprints(self.snapshot)

    def upstream(self, step: Step) -> list[Step]:
        return [other for other in self.steps if not set(other.tables).isdisjoint(step.reads)]

    def due(self, step: Step) -> dict[str, Task]:
        """Every source that should have rows: one of the step's kind that all earlier steps have read.

        They come in the order that their input is stored, so that neighbours are read from the same files.
        """
        recipe = step.recipe(self.settings)
        attached = self.attachments(step).digests
        tasks = {}
        for kind in step.kinds:
            ledgers = [self.snapshot.ledger(other.name) for other in self.upstream(step) if kind in other.kinds]
            for source_id in ledgers[0] if ledgers else self.files:
                file = self.files.get(source_id)
                if file is None or file.kind != kind:
                    continue
                digest, size_bytes = recipe + attached.get(source_id, ""), 0
                for ledger in ledgers:
                    entry = ledger.get(source_id)
                    if entry is None or entry.status == "failed":
                        break
                    digest += entry.output_digest
                    size_bytes += entry.size_bytes
                else:
                    tasks[source_id] = Task(source_id, digest, size_bytes)
        return tasks

    def stale(self, step: Step, due: Iterable[Task]) -> list[Task]:
        """What this run should compute. Rows whose file is out of reach stay as they are."""
        ledger = self.snapshot.ledger(step.name)
        is_hurried = step.is_hurried(self.settings)
        return [
            task
            for task in due
            if not (is_hurried and task.source_id in ledger and not ledger[task.source_id].error)
            and self.is_stale(step, task, ledger.get(task.source_id))
            and (step.reads or self.files[task.source_id].is_as_scanned())
        ]

    def is_stale(self, step: Step, task: Task, entry: LedgerEntry | None) -> bool:
        # Its files hold something else now. A book's later steps read only tables, but a map's open its catalog.
        if (file := self.last_good.get(task.source_id)) and (not step.reads or file.kind == "scene"):
            return False
        if entry is None or entry.input_digest != task.input_digest:
            return True
        if entry.error:
            return entry.waiting_for != self.other_limits or self._is_retried(task.source_id)
        return entry.waiting_for is not None and step.can_supply(entry.waiting_for, self.settings)

    @cached_property
    def other_limits(self) -> str:
        """What every failure waits for, since any may have been a limit's."""
        limits = [(name, value) for name, value in self.settings if name.startswith("max_") and name != "max_usd"]
        return f"limits other than {short_digest(limits)}"

    def _is_retried(self, source_id: str) -> bool:
        paths = self.settings.named_paths
        return self.settings.retry and (not paths or is_under(self.files[source_id].exact["path"], paths))
