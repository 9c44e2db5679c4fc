"""The dispute row."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

CheckedAgainst = Literal["census", "page", "layout", "map", "catalog", "generator"]
Verdict = Literal["upheld", "overturned", "undecided"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Dispute:
    """Two readings that differ, and where. Every field is a column of `disputes`."""

    kind: str
    checked_against: CheckedAgainst
    reading: str
    second_reading: str
    message: str
    verdict: Verdict = "undecided"
    dungeon_id: str | None = None
    level: int | None = None
    key: str | None = None
    page: int | None = None
    class_name: str | None = None
    instance_id: str | None = None
    line: int | None = None

    @property
    def status(self) -> str:
        return "explained" if self.verdict == "upheld" else "open"

    def identify(self, source_id: str) -> str:
        """Return the dispute's id, which survives reruns and a reworded message."""
        place = [self.dungeon_id, self.level, self.key, self.page, self.class_name, self.instance_id]
        identity = [source_id, self.kind, self.checked_against, place, self.reading, self.second_reading]
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12]
