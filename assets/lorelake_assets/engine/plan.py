"""Compares the ledgers with the library, to find the rows that are out of date."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from lorelake_assets.engine.step import Attachments, Step
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.settings import Settings
from lorelake_assets.steps.document_rows import fingerprints
from lorelake_warehouse.ledger import LedgerEntry
from lorelake_warehouse.snapshot import Snapshot


class Task(NamedTuple):
    source_id: str
    input_digest: str
    input_bytes: int


class Plan:
    def __init__(self, steps: Sequence[Step], snapshot: Snapshot, settings: Settings) -> None:
        self.steps = steps
        self.snapshot = snapshot
        self.settings = settings
        self.files = files_by_source(snapshot)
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

    def is_stale(self, step: Step, task: Task, entry: LedgerEntry | None) -> bool:
        if entry is None or entry.input_digest != task.input_digest:
            return True
        return entry.waiting_for is not None and step.can_supply(entry.waiting_for, self.settings)
