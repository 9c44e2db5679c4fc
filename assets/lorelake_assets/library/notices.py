"""What a scan says of the files that it left unread."""

from collections.abc import Collection, Iterator

from lorelake_assets.library.paths import shown_path
from lorelake_assets.library.placeholders import has_stub
from lorelake_assets.library.scan import Scan

MAX_NAMED = 10


def scan_notices(scan: Scan) -> Iterator[str]:
    if scan.images_without_catalog:
        yield f"Images skipped because they have no catalog: {scan.images_without_catalog}."
    if scan.other_archives:
        yield f"Archives skipped because they are not ZIPs: {_named(scan.other_archives)} Unpack or exclude them."
    if scan.packed_maps:
        yield f"Maps skipped because they are in an archive: {_named(scan.packed_maps)} Unpack or exclude them."
    if scan.in_cloud:
        remedy = "`lorelake run --download` fetches them"
        if any(map(has_stub, scan.in_cloud)):
            remedy += ", but for iCloud's stubs, which need Download Now in the Finder"
        yield (
            f"warning: Files that are only in the cloud, and were not downloaded: {_named(scan.in_cloud)} "
            f"The lake keeps the rows of those that it has read. {remedy}."
        )


def _named(paths: Collection[str]) -> str:
    more = f" and {len(paths) - MAX_NAMED:,} more" if len(paths) > MAX_NAMED else ""
    return f"{len(paths):,} ({', '.join(map(shown_path, sorted(paths)[:MAX_NAMED]))}{more})."
