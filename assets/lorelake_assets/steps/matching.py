"""Which sources each correction belongs to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePath

from lorelake_assets.incremental.step import Attachments
from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.files import stored_files
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.paths import composed
from lorelake_assets.library.settings import Settings
from lorelake_core.corrections.file import Entry
from lorelake_core.corrections.model import Correction, Corrections
from lorelake_core.maps.scenes.fingerprint import look_alike
from lorelake_warehouse.arrow import column_values
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.documents import DOCUMENTS
from lorelake_warehouse.tables.library import SOURCES
from lorelake_warehouse.tables.scenes import SCENES

_KINDS_BY_CHANGE = {"index": ("module",), "pixels": ("scene",), "disputes": ("module", "scene")}


class Matcher:
    def __init__(self, snapshot: Snapshot) -> None:
        self.fingerprints: dict[str, str] = {}  # by source
        self.kinds: dict[str, str] = {}
        self._by_fingerprint: defaultdict[str, list[str]] = defaultdict(list)
        self._by_stem: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)  # each source's file names
        paths = {file.path: file.source_id for file in stored_files(snapshot) if file.source_id}
        listed = snapshot.read(SOURCES)
        replaced = zip(*(column_values(listed, name) for name in ("path", "source_id", "is_last_good")), strict=True)
        for path, source_id in (*paths.items(), *((path, source) for path, source, is_kept in replaced if is_kept)):
            self._by_stem[_folded(path).stem].setdefault(source_id, set()).add(_folded(path).name)
        for kind, table in (("module", DOCUMENTS), ("scene", SCENES)):
            data = snapshot.read(table)
            for source_id, fingerprint in zip(*(column_values(data, name) for name in _IDENTITY), strict=True):
                self.fingerprints[source_id], self.kinds[source_id] = fingerprint or "", kind
                self._by_fingerprint[fingerprint].append(source_id)

    def sources_of(self, correction: Correction) -> list[str]:
        """By its fingerprint. Failing that, the one map that kept its name and its looks through a lossy save.

        An entry that was written with no fingerprint goes by its file's name alone.
        """
        kinds, name = _KINDS_BY_CHANGE[correction.changes], _folded(correction.file or "")
        namesakes = {source: names for source, names in self._by_stem[name.stem].items() if source in self.kinds}
        if not (fingerprint := correction.fingerprint):
            found = [source for source, names in namesakes.items() if name.name in names]
        elif exact := [source for source in self._by_fingerprint[fingerprint] if self.kinds[source] in kinds]:
            return exact
        else:
            found = [source for source in namesakes if look_alike(fingerprint, self.fingerprints[source])]
        found = [source for source in found if self.kinds[source] in kinds]
        return found if len({self.fingerprints[source] for source in found}) == 1 else []

    def by_source(self, entries: Sequence[Entry]) -> dict[str, Corrections]:
        found: defaultdict[str, Corrections] = defaultdict(dict)
        for entry in entries:
            for source_id in self.sources_of(entry.correction):
                found[source_id][entry.correction_id] = entry.correction
        return dict(found)


_IDENTITY = ("source_id", "fingerprint")


def _folded(path: str) -> PurePath:
    return PurePath(composed(path).casefold())


def corrections_of(*changes: str) -> Callable[[Snapshot, Settings], Attachments]:
    """A step's `attach`. The file is read afresh, so that a long run never undoes a correction made meanwhile."""

    def attach(snapshot: Snapshot, _: Settings) -> Attachments:
        entries = [entry for entry in read_entries(snapshot.store) if entry.correction.changes in changes]
        if not entries:
            return Attachments()
        found = Matcher(snapshot).by_source(entries)
        return Attachments(
            digests={source_id: short_digest(*corrections) for source_id, corrections in found.items()},
            load=lambda source_ids: {source_id: found[source_id] for source_id in source_ids},
            is_provisional=changes == ("pixels",),  # a new map has no fingerprint until it has been read
        )

    return attach
