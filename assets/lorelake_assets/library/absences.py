"""Tells a file that was deleted from one that is only out of reach, whose rows stay."""

import os
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path, PurePath

from lorelake_assets.library.identity import LibraryFile
from lorelake_assets.library.paths import absolute, path_key, shown_path
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.scan import Scan, is_excluded, is_under

MAX_PLACES_REPORTED = 20
_IN_CLOUD = "is only in the cloud"
_UNLISTED = "is not in lorelake.toml any more (`lorelake run` with that path puts it back)"


class Absences:
    """Decides what becomes of the known files that a scan did not find."""

    def __init__(self, scan: Scan, known: Collection[LibraryFile]) -> None:
        self._scan = scan
        self._roots = {path_key(root) for root in scan.roots}
        self._causes = {path_key(place): cause for place, cause in scan.unreachable.items()}
        self._causes |= {path_key(place): _IN_CLOUD for place in scan.in_cloud}
        new_in_cloud = scan.in_cloud and scan.in_cloud - {file.disk_path for file in known}
        self._new_in_cloud = {PurePath(place).name: place for place in map(path_key, new_in_cloud)}
        self._is_mounted = cache(os.path.ismount)
        self._folder_and_parents = cache(_folder_and_parents)
        self._kept_counts = Counter({(place, self._causes[place]): 0 for place in map(path_key, scan.missing_roots)})

    def kept(
        self, gone: Iterable[LibraryFile], present_ids: Collection[str | None], arrived_ids: Collection[str | None]
    ) -> list[LibraryFile]:
        """The files that keep their rows, each with the cause. One whose content is at a new path has only moved."""
        kept, unlisted = [], []
        for file in gone:
            places = self._places(file)
            if file.source_id in arrived_ids or self._is_excluded(places):
                continue
            if self._roots.isdisjoint(places):
                if file.source_id not in present_ids and not self._is_respelled(file):
                    unlisted.append(file)
            elif absence := self._absence(file, places):
                kept.append(self._keep(file, *absence))
        # Named by the highest folder that holds such a file and nothing that is still listed.
        folders = {folder for file in unlisted for folder in self._places(file)[1:2]}
        folders = {folder for folder in folders if not any(is_under(root, [folder]) for root in self._roots)}
        for file in unlisted:
            place = next((place for place in reversed(self._places(file)) if place in folders), file.key)
            kept.append(self._keep(file, place, _UNLISTED))
        return kept

    def report(self, progress: Progress) -> None:
        """Warn of each place, but for placeholders, which the scan's own notices count."""
        kept_counts = sorted(item for item in self._kept_counts.items() if item[0][1] != _IN_CLOUD)
        for (place, cause), count in kept_counts[:MAX_PLACES_REPORTED]:
            if count:
                files = "1 file" if count == 1 else f"{count:,} files"
                outcome = f"The lake keeps the rows of {files} from there; `lorelake forget` with that path drops them."
            else:
                outcome = "Check its drive, or drop it with `lorelake forget`."
            progress.notice(f"warning: {place} {cause}. {outcome}")
        if len(kept_counts) > MAX_PLACES_REPORTED:
            progress.notice("`lorelake audit missing` lists the other places that are out of reach.")

    def _places(self, file: LibraryFile) -> list[str]:
        return [file.key, *self._folder_and_parents(file.key.rpartition(os.sep)[0])]

    def _is_excluded(self, places: list[str]) -> bool:
        """Whether a pattern excludes the file. As in a scan, a library folder and its parents are not matched."""
        depth = next((depth for depth, place in enumerate(places) if place in self._roots), 0)
        return any(is_excluded(place, self._scan.exclude) for place in places[: max(depth, 1)])

    def _is_respelled(self, file: LibraryFile) -> bool:
        """Whether a file with no content to be known by is in the library after all, in another letter case."""
        return file.source_id is None and is_under(str(absolute(Path(file.exact["path"]))), self._roots)

    def _absence(self, file: LibraryFile, places: list[str]) -> tuple[str, str] | None:
        for place in reversed(places):
            if place in self._causes:
                return place, self._causes[place]
        drive = file.exact.get("drive")
        if drive and not self._is_mounted(drive):
            drive = shown_path(drive)
            # Through a link, the drive's own path would name none of the rows.
            return drive if is_under(file.path, [drive]) else places[1], "is on a drive that is not mounted"
        # Until a new placeholder is downloaded, only its name says that it may be this file, moved.
        if self._new_in_cloud and (moved_to := self._new_in_cloud.get(PurePath(path_key(file.disk_path)).name)):
            return moved_to, _IN_CLOUD
        return None

    def _keep(self, file: LibraryFile, place: str, cause: str) -> LibraryFile:
        self._kept_counts[place, cause] += 1
        return file._replace(error=f"{place} {cause}.") if file.source_id else file


def _folder_and_parents(folder: str) -> list[str]:
    path = PurePath(folder + os.sep)
    return [str(place) for place in (path, *path.parents)]
