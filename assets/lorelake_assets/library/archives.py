"""Gives the books in ZIPs and PDF portfolios their rows. What an archive holds is remembered while it is untouched."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lorelake_assets.library.clutter import is_clutter
from lorelake_assets.library.identity import (
    BOOK,
    ID_LENGTH,
    PACKED,
    Identifier,
    LibraryFile,
    may_change_unseen,
    unreadable_cause,
    unwritten_cause,
)
from lorelake_assets.library.paths import shown_path
from lorelake_assets.library.placeholders import InCloudError
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import Found, is_other_archive
from lorelake_assets.library.settings import Settings
from lorelake_core.books.documents.archives.listing import ArchiveLimits, Entry, list_archive
from lorelake_core.books.documents.archives.members import is_zip
from lorelake_core.maps.scenes.side_files import IMAGE_SUFFIXES, find_side_files
from lorelake_core.workers.dispatch import Workers
from lorelake_core.workers.jobs import Failure
from lorelake_warehouse.store import Store

LISTINGS_FILE = "archives.json"
_LISTING_VERSION = 1  # raise it when an unchanged archive would be listed differently


class Listing(NamedTuple):
    """What one archive holds. Names are paths from the archive, with forward slashes."""

    stamp: str | None  # None after a fault of the drive, which the next run tries again
    limits: str  # those under which any of its entries failed
    entries: list[Entry]
    other_archives: list[str]
    maps: list[str]  # images with a catalog
    is_opened: bool  # if not, its one entry says why

    @classmethod
    def of_fault(cls, cause: str) -> "Listing":
        return cls(None, "", [Entry("", error=cause)], [], [], is_opened=False)

    @property
    def is_plain_book(self) -> bool:
        return [(entry.name, entry.error) for entry in self.entries] == [("", None)]


class Archives:
    """The archives of one scan."""

    def __init__(
        self, store: Store, settings: Settings, identifier: Identifier, known: Mapping[str, LibraryFile]
    ) -> None:
        self._store = store
        self._settings = settings
        self._identifier = identifier
        self._known = known
        self._limits = ArchiveLimits(*(getattr(settings, name) for name in ArchiveLimits._fields))
        self._limits_text = " ".join(f"{limit:g}" for limit in (*self._limits, *settings.limits))
        self._stored = _read_listings(store)
        self.listings: dict[str, Listing] = {}  # by exact path

    def __contains__(self, path: str) -> bool:
        """Whether an earlier scan found this file to be an archive."""
        return path in self._stored

    @cached_property
    def with_rows(self) -> set[str]:
        """The paths of the archives from which the lake has books."""
        return {file.disk_path for file in self._known.values() if file.is_packed and file.source_id}

    def remembered(self, path: str, stamp: str) -> Listing | None:
        """The archive's listing, unless it has changed, or may now be read further."""
        listing = self._stored.get(path)
        if listing is None or listing.stamp != stamp:
            return None
        is_retried = self._settings.retry or listing.limits != self._limits_text
        return None if is_retried and any(entry.error for entry in listing.entries) else listing

    def look_into(self, paths: Collection[str], progress: Progress) -> list[str]:
        """Fill `listings`, and return the paths that are only in the cloud."""
        in_cloud, stats_before = [], {}
        for path in paths:
            try:
                stamp, stats = self._identifier.stamp(Found(path, "module"))
                if listing := self.remembered(path, stamp):
                    self.listings[path] = listing
                else:
                    stats_before[path] = stats, may_change_unseen(stats)
            except InCloudError:
                in_cloud.append(path)
            except OSError as error:
                self.listings[path] = Listing.of_fault(unreadable_cause(path, error))
        if zip_count := sum(map(is_zip, stats_before)):
            progress.start("archives", "Looking into", {"archive": zip_count})
        # In workers, since a harmful file could hang or end MuPDF, and since unpacking takes a core.
        with closing(Workers(self._settings.workers, self._settings.limits)) as workers:
            for job, result in workers.map(_list, [_Job(path, self._limits) for path in stats_before]):
                self.listings[job.path] = self._stamped(job.path, result, *stats_before[job.path])
                if is_zip(job.path):
                    progress.advance("archives", job.path, "archive")
        return in_cloud

    def _stamped(
        self, path: str, result: Listing | Failure | OSError, before: list[os.stat_result], is_unsure: bool
    ) -> Listing:
        if isinstance(result, OSError):
            return Listing.of_fault(unreadable_cause(path, result))
        try:
            stamp = self._identifier.stamp_after_reading(Found(path, "module"), before, is_unsure)
        except OSError as error:
            return Listing.of_fault(unreadable_cause(path, error))
        except InCloudError:  # its drive has freed the space already
            stamp = None
        if stamp is None:
            return Listing.of_fault(unwritten_cause(path))
        listing = Listing.of_fault(result.cause) if isinstance(result, Failure) else result
        return listing._replace(stamp=stamp, limits=self._limits_text)

    def rows(self, archive: str, listing: Listing, entries: list[Entry]) -> Iterator[LibraryFile]:
        """A row for each of these entries of the archive's listing."""
        stamp = listing.stamp and f"{listing.stamp} {BOOK if listing.is_plain_book else PACKED}"
        for name, sha256, size_bytes, error in entries:
            exact_path, source_id = member_path(archive, name), sha256 and sha256[:ID_LENGTH]
            path = shown_path(exact_path)
            known = self._known.get(path)
            if known and source_id and (known.stamp, known.source_id, known.error) == (stamp, source_id, None):
                yield known
                continue
            inputs = {"path": exact_path, **({"archive": archive} if name else {}), **self._identifier.drive(archive)}
            yield LibraryFile(path, source_id, "module", size_bytes, error, stamp, json.dumps(inputs))

    def save(self, in_cloud: Collection[str]) -> None:
        """Remember the listings, and those of the archives that are only out of reach."""
        away = {
            path: listing
            for path, listing in self._stored.items()
            if path not in self.listings and (path in in_cloud or path in self.with_rows)
        }
        listings = away | {path: one for path, one in self.listings.items() if one.stamp and not one.is_plain_book}
        if listings != self._stored:
            with suppress(PermissionError):  # another program has it open, and it only saves time
                self._store.write(LISTINGS_FILE, json.dumps([_LISTING_VERSION, listings]).encode())


def member_path(archive: str, name: str) -> str:
    return archive + os.sep + name.replace("/", os.sep) if name else archive


class _Job(NamedTuple):
    path: str
    limits: ArchiveLimits


def _list(job: _Job) -> Listing | OSError:
    try:
        entries, others, is_opened = list_archive(Path(job.path), job.limits, is_clutter)
    except OSError as error:
        return error
    names_by_folder: dict[str, dict[str, str]] = {}
    for path in others:
        folder, _, name = path.casefold().rpartition("/")
        names_by_folder.setdefault(folder, {})[name] = path
    maps = [
        path
        for names in names_by_folder.values()
        for name, path in names.items()
        if name.endswith(IMAGE_SUFFIXES) and find_side_files(name, names)
    ]
    return Listing(None, "", entries, list(filter(is_other_archive, others)), maps, is_opened)


def _read_listings(store: Store) -> dict[str, Listing]:
    try:
        version, stored = json.loads(store.read(LISTINGS_FILE))
        listings = {path: Listing(*fields) for path, fields in stored.items() if version == _LISTING_VERSION}
        return {path: one._replace(entries=list(map(Entry._make, one.entries))) for path, one in listings.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
