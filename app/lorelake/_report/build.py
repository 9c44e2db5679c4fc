"""Builds the report, section by section."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from lorelake._report import books, disputes, library, maps
from lorelake._report.site import SiteWriter, Source, covered_sources
from lorelake_assets.library.progress import Progress
from lorelake_assets.library.settings_file import load_settings
from lorelake_core.saving.folder import output_folder
from lorelake_core.workers.dispatch import Workers
from lorelake_warehouse.connection import connect
from lorelake_warehouse.manifest import read_existing
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store

_STATIC = Path(__file__).with_name("static")


class Built(NamedTuple):
    sources: list[Source]
    made: list[str]  # the files that were rendered
    kept: int  # how many more were still good
    edited: list[Path]  # the files that stay as the user left them
    undrawn: dict[str, str]  # why a source lacks pictures, by its path


def build_report(
    store: Store, out: Path, names: Sequence[str] = (), workers: int | None = None, progress: Progress | None = None
) -> Built:
    """Covers the sources that `names` pick, or else all, as one state of the lake has them."""
    snapshot = Snapshot(store, read_existing(store))
    settings = load_settings(store, {"workers": workers} if workers else {})
    interrupt = None
    with connect(store, snapshot.manifest) as connection:
        sources = covered_sources(connection, names)
        with output_folder(out, writer="report") as folder, closing(Workers(settings.workers, settings.limits)) as pool:
            site = SiteWriter(snapshot, connection, pool, sources, folder, progress or Progress())
            try:
                for path in sorted(_STATIC.rglob("*.*")):
                    site.cache.provide(f"static/{path.relative_to(_STATIC).as_posix()}", site.version, path.read_bytes)
                for section in (books, maps, disputes, library):
                    section.write(site)
            except KeyboardInterrupt as error:  # pictures are slow to draw, so the next build starts from these
                interrupt = error
                site.cache.keep_the_rest()
            site.cache.save()
    if interrupt:
        raise interrupt
    undrawn = {sources[source_id].path: cause for source_id, cause in site.undrawn.items()}
    return Built(list(sources.values()), site.cache.made, site.cache.kept, folder.edited, undrawn)
