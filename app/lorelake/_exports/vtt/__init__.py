"""Exports each map as pictures for any virtual tabletop: as printed, and without its keys for the players."""

import io
from collections.abc import Iterator

from PIL import Image

from lorelake._exports import Exported
from lorelake._exports.map_pictures import Battlemap, battlemaps, draw_battlemaps, jpeg, label_boxes, undrawn_line
from lorelake._exports.sources import Selection, read_books_with_maps
from lorelake._exports.vtt.painting import painted_out
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.identity import LibraryFile
from lorelake_core.errors import InputError
from lorelake_core.saving.folder import OutputFolder
from lorelake_core.saving.names import distinct_names

_MAX_PNG_BYTES = 10_000_000  # what Roll20 takes from a free account


def write(selection: Selection, folder: OutputFolder) -> Exported:
    files, skipped = files_by_source(selection.snapshot), selection.unfinished()
    count, book_folders = 0, []
    for book, level_maps in read_books_with_maps(selection):
        book_folder, maps = book.source.output_name, battlemaps(book, level_maps)
        book_folders.append(book_folder)
        if book.dungeons and not maps:
            skipped.append(f"{book.source.path}: No map was found in it. `lorelake correct place-pin` makes one.")
        try:
            for path, picture in _pictures(files.get(book.source.source_id), maps):
                _write_picture(folder, f"{book_folder}/{path}", picture)
            count += len(maps)
        except InputError as error:
            skipped.append(undrawn_line(book, error))
            for earlier in folder.earlier:
                if earlier.startswith(f"{book_folder}/"):
                    folder.keep(earlier)
    selection.keep_unchosen(folder, book_folders)
    return Exported({"level map": count}, skipped)


def _pictures(file: LibraryFile | None, maps: list[Battlemap]) -> Iterator[tuple[str, Image.Image]]:
    """Yield each map and its players' copy, by their paths without a suffix."""
    labels = ([pin.box for pin in one.level_map.pins if pin.box] for one in maps)
    erased = [one._replace(view=one.view._replace(erased=tuple(own))) for one, own in zip(maps, labels, strict=True)]
    drawn = zip(draw_battlemaps(file, maps), draw_battlemaps(file, erased), strict=True)
    for name, ((one, printed), (_, without_text)) in zip(distinct_names(one.name for one in maps), drawn, strict=True):
        size = " [{}x{}]".format(*one.squares) if one.squares else ""
        yield name + size, printed
        if one.level_map.pins:
            yield f"Players/{name}{size}", painted_out(printed, without_text, label_boxes(one.level_map, one.view))


def _write_picture(folder: OutputFolder, stem: str, picture: Image.Image) -> None:
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    if png.tell() <= _MAX_PNG_BYTES:
        folder.write(f"{stem}.png", png.getvalue())
    else:
        folder.write(f"{stem}.jpg", jpeg(picture))
