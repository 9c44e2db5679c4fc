"""Which sources each correction and file name belongs to."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import polars as pl

from lorelake_assets.incremental.step import Attachments
from lorelake_assets.library.corrections_file import read_entries
from lorelake_assets.library.identity import short_digest
from lorelake_assets.library.paths import composed
from lorelake_core.corrections.file import Entry
from lorelake_core.corrections.model import Correction, Corrections
from lorelake_core.maps.scenes.fingerprint import look_alike
from lorelake_io.frames import read_frame
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.tables.books import DOCUMENTS
from lorelake_warehouse.tables.library import FILES, SOURCES
from lorelake_warehouse.tables.maps import SCENE_PIXELS, SCENES

_KINDS_BY_CHANGE = {"index": ["module"], "pixels": ["scene"], "disputes": ["module", "scene"]}


class Matcher:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # The `source_id`, `kind` and `fingerprint` of every source that has been read.
        self.sources = pl.concat(
            read_frame(snapshot, table, "source_id", "fingerprint").with_columns(kind=pl.lit(kind))
            for kind, table in (("module", DOCUMENTS), ("scene", SCENES))
        )

    def fingerprint(self, source_id: str) -> str | None:
        return next(iter(self.sources.filter(source_id=source_id)["fingerprint"]), None)

    def pairs(self, entries: Sequence[Entry]) -> pl.DataFrame:
        """Each `correction_id` with each `source_id` that has its fingerprint, or else fits its file's name."""
        wanted = pl.DataFrame(
            [(key, one.fingerprint, kind) for key, one, _ in entries for kind in _KINDS_BY_CHANGE[one.changes]],
            schema=dict.fromkeys(["correction_id", "fingerprint", "kind"], pl.String),
            orient="row",
        )
        exact = wanted.join(self.sources, on=["fingerprint", "kind"]).select("correction_id", "source_id")
        matched = set(exact["correction_id"])
        by_name = [(key, source) for key, one, _ in entries if key not in matched for source in self._by_name(one)]
        return pl.concat([exact, pl.DataFrame(by_name, schema=exact.schema, orient="row")]).unique()

    def by_source(self, entries: Sequence[Entry]) -> dict[str, Corrections]:
        """Map each source to its corrections, in the file's order."""
        source_ids = dict(self.pairs(entries).group_by("correction_id").agg("source_id").rows())
        found: defaultdict[str, Corrections] = defaultdict(dict)
        for correction_id, correction, _ in entries:
            for source_id in source_ids.get(correction_id, ()):
                found[source_id][correction_id] = correction
        return dict(found)

    def _by_name(self, correction: Correction) -> list[str]:
        """The one source with its file's name, or the one map that kept its name and looks through a lossy save."""
        name, kinds = _folded(correction.file or ""), _KINDS_BY_CHANGE[correction.changes]
        found = {
            source_id: fingerprint
            for source_id, fingerprint, kind, file_name in self._files_by_stem.get(name.stem, ())
            if kind in kinds
            and (look_alike(correction.fingerprint, fingerprint) if correction.fingerprint else file_name == name.name)
        }
        return list(found) if len(set(found.values())) == 1 else []

    @cached_property
    def _files_by_stem(self) -> dict[str, list[tuple[str, str, str, str]]]:
        kept = read_frame(self._snapshot, SOURCES).filter("is_last_good").select("source_id", "path")
        paths = pl.concat([read_frame(self._snapshot, FILES, "source_id", "path"), kept])
        files = defaultdict(list)
        for source_id, fingerprint, kind, path in self.sources.join(paths, on="source_id").iter_rows():
            name = _folded(path)  # polars has no case folding
            files[name.stem].append((source_id, fingerprint or "", kind, name.name))
        return files


def _folded(path: str) -> PurePath:
    return PurePath(composed(path).casefold())


def attach_corrections(changes: Collection[str], snapshot: Snapshot) -> Attachments:
    """Each source's corrections of these kinds. The file is read afresh, so a long run undoes none made meanwhile."""
    entries = [entry for entry in read_entries(snapshot.store) if entry.correction.changes in changes]
    if not entries:
        return Attachments()
    found = Matcher(snapshot).by_source(entries)
    return Attachments(
        digests={source_id: short_digest(*corrections) for source_id, corrections in found.items()},
        load=lambda source_ids: {source_id: found[source_id] for source_id in source_ids},
        is_provisional=changes == ("pixels",),  # a new map has no fingerprint until it has been read
    )


def attach_corrections_and_names(snapshot: Snapshot) -> Attachments:
    """Each book's corrections to its index. Its file's name is in the digest, since its title may come from that."""
    corrections = attach_corrections(("index",), snapshot)
    # The same file as in `Plan.sources`: the first copy within reach, else the path of a book kept as the last good.
    files = read_frame(snapshot, FILES, "source_id", "kind", "path", "error").lazy()
    present = files.sort(pl.col("error").is_not_null(), maintain_order=True).drop("error")
    names = (
        pl.concat([present, read_frame(snapshot, SOURCES, "source_id", "kind", "path").lazy()])
        .filter(pl.col("source_id").is_not_null(), kind="module")
        .unique("source_id", keep="first")
        .select("source_id", pl.col("path").str.split(by=os.sep).list.last().str.normalize("NFC"))
        .collect(engine="in-memory")
    )
    # A name is as short as a digest of it, and hashing each would slow a run with nothing to do.
    digests = dict(zip(names["source_id"].to_list(), names["path"].to_list(), strict=True))
    digests |= {source_id: digests.get(source_id, "") + digest for source_id, digest in corrections.digests.items()}
    return Attachments(digests, lambda source_ids: corrections.load(corrections.digests.keys() & source_ids))


def attach_corrections_and_pixels(snapshot: Snapshot) -> Attachments:
    """All of each source's corrections, paired with its row of `scene_pixels`, which only a corrected map needs."""
    attachments = attach_corrections(_KINDS_BY_CHANGE, snapshot)

    def load(source_ids: Collection[str]) -> dict[str, Any]:
        pixels = {row["source_id"]: row for row in snapshot.read_sources(SCENE_PIXELS, source_ids).to_pylist()}
        return {source: (found, pixels.get(source)) for source, found in attachments.load(source_ids).items()}

    return replace(attachments, load=load) if attachments.digests else attachments
