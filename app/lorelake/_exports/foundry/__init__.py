"""Exports each book as a module for Foundry VTT, which holds one Adventure of journals and scenes."""

import hashlib
import json
from importlib.resources import files

from markupsafe import escape

from lorelake._exports import DEFAULT_FOUNDRY_VERSION, Exported
from lorelake._exports.foundry.documents import TARGETS, Documents, in_order
from lorelake._exports.foundry.journals import Journals
from lorelake._exports.foundry.leveldb import database_files
from lorelake._exports.foundry.scenes import scene
from lorelake._exports.foundry.text import inert, name
from lorelake._exports.map_pictures import Battlemap, battlemaps, draw_battlemaps, jpeg, undrawn_line
from lorelake._exports.sources import BookRows, Selection, read_books_with_maps
from lorelake._values import Row
from lorelake_assets.library.files import files_by_source
from lorelake_core.errors import InputError
from lorelake_core.saving.folder import OutputFolder

_STYLES = "journal.css"


def write(selection: Selection, folder: OutputFolder, foundry_version: int = DEFAULT_FOUNDRY_VERSION) -> Exported:
    pdfs, skipped, module_ids = files_by_source(selection.snapshot), selection.unfinished(), []
    ocr_notes = selection.ocr_notes()
    for book, level_maps in read_books_with_maps(selection, with_passages=True):
        source_id, maps = book.source.source_id, battlemaps(book, level_maps)
        module, drawn = _Module(book, Documents(source_id, TARGETS[foundry_version]), ocr_notes.get(source_id, "")), []
        try:
            for battlemap, picture in draw_battlemaps(pdfs.get(source_id), maps):
                folder.write(module.picture(battlemap), jpeg(picture))
                drawn.append(battlemap)
        except InputError as error:
            skipped.append(undrawn_line(book, error))
            # A world's scenes may be showing the pictures of an earlier export.
            drawn += [one for one in maps[len(drawn) :] if folder.keep(module.picture(one))]
        adventure = module.adventure(drawn)
        if adventure["journal"]:
            module.write(folder, adventure)
            module_ids.append(module.id)
        else:
            skipped.append(f"{book.source.path}: It has no text.")
    selection.keep_unchosen(folder, module_ids)
    return Exported({"book": len(module_ids)}, skipped)


class _Module:
    def __init__(self, book: BookRows, documents: Documents, origin: str) -> None:
        self._book, self._documents = book, documents
        # Not from the title or the file's name, since a world finds its pictures by it, and those can change.
        self.id = f"lorelake-{book.source.source_id}"
        sentences = [book.module["description"], origin and f"This book was {origin}."]
        self._description = "".join(f"<p>{escape(inert(sentence))}</p>" for sentence in sentences if sentence)

    def picture(self, battlemap: Battlemap) -> str:
        return f"{self.id}/maps/{battlemap.level_map.map_id}.jpg"

    def adventure(self, maps: list[Battlemap]) -> Row:
        book, documents = self._book, self._documents
        areas = {area["area_id"]: area for area in book.areas}
        journals = Journals(documents, book, maps).all()
        scenes = [scene(documents, one, f"modules/{self.picture(one)}", areas) for one in maps]
        folders = []
        for kind, contents in (("JournalEntry", journals), ("Scene", scenes)):
            if contents:
                folders.append(documents.new(documents.id("folder", kind), book.title, type=kind, sorting="m"))
            for document in contents:
                document["folder"] = folders[-1]["_id"]
        return documents.new(
            documents.id("adventure"),
            book.title,
            description=self._description,
            folders=folders,
            journal=in_order(journals),
            scenes=in_order(scenes),
        )

    def write(self, folder: OutputFolder, adventure: Row) -> None:
        target, title = self._documents.target, name(self._book.title)
        pack = {"name": "adventure", "label": title, "type": "Adventure", "path": self._write_pack(folder, adventure)}
        manifest = {
            "id": self.id,
            "title": title,
            "description": "Journals and scenes, exported by lorelake.",  # players can read it, so not the plot
            "version": "1.0.0",
            "compatibility": {"minimum": target.minimum, "maximum": target.maximum},
            "styles": [_STYLES],
            "packs": [pack | {"ownership": {"PLAYER": "NONE", "ASSISTANT": "OWNER"}}],
        }
        folder.write(f"{self.id}/module.json", json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")
        folder.write(f"{self.id}/{_STYLES}", files(__name__).joinpath(_STYLES).read_bytes())

    def _write_pack(self, folder: OutputFolder, adventure: Row) -> str:
        """Write the pack, and return its path in the module.

        Foundry rewrites a pack's files when it opens it, and would ignore new ones laid over them. So new contents
        get a new folder, and a pack that has been opened is left as it is.
        """
        value = json.dumps(adventure, ensure_ascii=False).encode()
        path = f"packs/adventure-{hashlib.sha256(value).hexdigest()[:8]}"
        database = database_files({f"!adventures!{adventure['_id']}": value})
        current = f"{self.id}/{path}/CURRENT"
        is_opened = folder.keep(current) and (folder.root / current).read_bytes() != database["CURRENT"]
        if not is_opened:
            for file_name, content in database.items():
                folder.write(f"{self.id}/{path}/{file_name}", content)
        return path
