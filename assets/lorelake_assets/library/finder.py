"""Turns what a scan found into rows of `files`: for loose books and maps, and for the books in archives."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from lorelake_assets.library.archives import Archives, Listing, member_path
from lorelake_assets.library.identity import Identifier, LibraryFile, row_stamp
from lorelake_assets.library.notices import scan_notices
from lorelake_assets.library.paths import shown_path
from lorelake_assets.library.placeholders import InCloudError
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import Found, Scan, is_own_picture, is_under
from lorelake_assets.library.settings import Settings
from lorelake_warehouse.store import Store

_UNREADABLE = "cannot be read just now"


class Finder:
    """One look at the library. `known` maps paths to their rows from the last one."""

    def __init__(self, store: Store, settings: Settings, known: Mapping[str, LibraryFile]) -> None:
        self.known = known
        self.scan = Scan(settings.paths, settings.exclude, settings.forgotten, lake_folder=str(store))
        self._identifier = Identifier(settings)
        self.archives = Archives(store, settings, self._identifier, known)
        self.passed_over: set[str] = set()  # files that are there, and have no row of their own
        self._accented = {file.key: file for path, file in known.items() if not path.isascii()}

    def identify_all(self, progress: Progress) -> dict[str, LibraryFile]:
        """Map each path to its row. What is out of reach, or only in the cloud, has none, and is noted in `scan`."""
        files: dict[str, LibraryFile] = {}
        contents: set[tuple[str, str | None]] = set()
        for file in self._rows(progress):
            # Both forms of one name are one file, unless they really hold different things.
            if (content := (file.key, file.source_id)) in contents:
                self.passed_over.add(file.path)
            else:
                contents.add(content)
                files[file.path] = file
        for notice in (*scan_notices(self.scan), *(f"warning: {line}" for line in self._identifier.warnings)):
            progress.notice(notice)
        return files

    def unseen(self) -> dict[str, str]:
        """Map each file that a run would have to read to its stamp."""
        unseen = {}
        archives = {*self.scan.zips, *self.scan.parts, *filter(self.archives.__contains__, self.scan.found)}
        for found in ({path: Found(path, "module") for path in archives} | self.scan.found).values():
            with suppress(OSError, InCloudError):
                stamp, stats = self._identifier.stamp(found)
                if found.path in archives:
                    listing = self.archives.remembered(found.path, stamp)
                    is_seen = listing is not None and all(map(self._is_known, self._members(found.path, listing)))
                else:
                    file = self._before(found)
                    is_seen = file is not None and file.stamp == row_stamp(found, stamp) and file.error is None
                    is_seen = is_seen or self._identifier.is_too_large(stats) or is_own_picture(found.path)
                if not is_seen:
                    unseen[shown_path(found.path)] = stamp
        return unseen

    def _before(self, found: Found) -> LibraryFile | None:
        return self.known.get(shown_path(found.path)) or self._accented.get(found.key)

    def _is_known(self, file: LibraryFile) -> bool:
        return self.known.get(file.path) == file

    def _rows(self, progress: Progress) -> Iterator[LibraryFile]:
        archives = [*sorted(self.scan.zips), *self.scan.parts]
        doubtful: dict[str, LibraryFile] = {}  # PDFs that could be portfolios, with their rows if they are not
        for found in self.scan.found.values():
            before = self._before(found)
            if found.path in self.archives:
                archives.append(found.path)
            elif file := self._loose_row(found, before):
                if file is not before and found.path in self.archives.with_rows:
                    archives.append(found.path)
                elif found.path in self._identifier.possible_portfolios:
                    doubtful[found.path] = file
                else:
                    yield file
        self.scan.in_cloud.update(self.archives.look_into([*archives, *doubtful], progress))
        for path, file in doubtful.items():
            # A broken one fails as any book does.
            if (listing := self.archives.listings.get(path)) and not listing.is_opened:
                del self.archives.listings[path]
                yield file
        for path, listing in self.archives.listings.items():
            yield from self._packed_rows(path, listing)

    def _loose_row(self, found: Found, before: LibraryFile | None) -> LibraryFile | None:
        try:
            if before is None and is_own_picture(found.path):
                return None
            file = self._identifier.identify(found, before)
        except InCloudError:
            self.scan.in_cloud.add(found.path)
            return None
        # A known map is opened again only if it has changed.
        if file is not before and is_own_picture(found.path):
            self.passed_over.add(found.path)
            return None
        return file

    def _packed_rows(self, archive: str, listing: Listing) -> list[LibraryFile]:
        scan, rows = self.scan, self._members(archive, listing)
        for names, skipped in ((listing.other_archives, scan.other_archives), (listing.maps, scan.packed_maps)):
            skipped.update(path for name in names if scan.takes_member(archive, path := member_path(archive, name)))
        # The books that were read from what is now broken keep their rows.
        faults = {member_path(archive, entry.name): entry.error for entry in listing.entries if entry.error}
        scan.unreachable |= dict.fromkeys(faults, _UNREADABLE)
        for root in scan.parts.get(archive, ()):
            if not any(is_under(row.path, [root]) for row in rows):
                fault = next((error for place, error in faults.items() if is_under(root, [place])), None)
                scan.unreachable[root] = f"cannot be reached ({fault})" if fault else "is missing"
                scan.missing_roots.append(root)
        return rows

    def _members(self, archive: str, listing: Listing) -> list[LibraryFile]:
        entries = [one for one in listing.entries if self.scan.takes_member(archive, member_path(archive, one.name))]
        return list(self.archives.rows(archive, listing, entries))
