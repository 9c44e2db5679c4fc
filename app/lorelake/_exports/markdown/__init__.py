"""An Obsidian vault of linked notes for books, dungeons and monsters."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePath

from lorelake._exports import Exported
from lorelake._exports.map_pictures import undrawn_line
from lorelake._exports.markdown.bestiary import Bestiary
from lorelake._exports.markdown.blocks import BlockWriter, paragraphs
from lorelake._exports.markdown.dungeons import BookContext, DungeonNote
from lorelake._exports.markdown.maps import BookMaps
from lorelake._exports.markdown.text import Note, bullets, escaped, label, note_names, note_text, section
from lorelake._exports.sources import BookRows, Selection, read_books_with_maps
from lorelake._level_maps import LevelMap
from lorelake._passages.book import without_title
from lorelake._values import Row
from lorelake._wording import plural
from lorelake_assets.library.files import files_by_source
from lorelake_assets.library.identity import LibraryFile
from lorelake_core.errors import InputError
from lorelake_core.saving.folder import OutputFolder
from lorelake_warehouse.tables.books import MODULES, MONSTERS


def write(selection: Selection, folder: OutputFolder) -> Exported:
    vault = _Vault(selection, folder)
    shelf = sorted(vault.add(book, maps) for book, maps in read_books_with_maps(selection, with_passages=True))
    for name, text in vault.bestiary.files():
        folder.write(name, text)
    opening = f"{plural(len(shelf), 'book')}. Their creatures are in the [[Bestiary]]."
    folder.write("Library.md", note_text({"tags": ["index"]}, [opening, bullets(line for _, line in shelf)]))
    return Exported({"book": len(shelf)}, selection.unfinished() + vault.skipped)


class _Vault:
    def __init__(self, selection: Selection, folder: OutputFolder) -> None:
        self._folder = folder
        self._files = files_by_source(selection.snapshot)
        self._notes = _book_notes(selection.snapshot.read(MODULES).to_pylist(), self._files)
        self._ocr_notes = selection.ocr_notes()
        self.bestiary = Bestiary(selection.snapshot.read(MONSTERS).to_pylist())
        self.skipped: list[str] = []

    def add(self, book: BookRows, level_maps: list[LevelMap]) -> tuple[str, str]:
        """Write a book's notes. Return its sort key and its entry in the library's list."""
        note, system = self._notes[book.source.source_id], book.module["system"] or ""
        origin = self._ocr_notes.get(book.source.source_id, "")
        titles = [dungeon["name"] or note.title for dungeon in book.dungeons]
        dungeons = [
            DungeonNote(dungeon, Note(f"Dungeons/{note.path.partition('/')[2]}/{name}", title))
            for dungeon, title, name in zip(book.dungeons, titles, note_names(titles), strict=True)
        ]
        creatures = self.bestiary.add(book.monsters, note)
        by_note = {creature.note: creature for creature in creatures.values()}
        homes = {area["area_id"]: dungeon for dungeon in dungeons for area in dungeon.areas}
        maps = BookMaps(book, level_maps)
        try:
            maps.write_pictures(self._folder, self._files.get(book.source.source_id))
        except InputError as error:
            self.skipped.append(undrawn_line(book, error))
        maps.write_markers(self._folder, lambda area_id: homes[area_id].area_target(area_id))
        context = BookContext(
            note,
            system,
            origin,
            book.text(),
            {slug: creature.note for slug, creature in creatures.items()},
            maps,
            lambda area_id, words: homes[area_id].area_link(area_id, words),
        )
        placed = set()
        for dungeon in dungeons:
            warning = _warning(row for row in book.open_disputes if row["dungeon_id"] == dungeon.dungeon["dungeon_id"])
            self._folder.write(f"{dungeon.note.path}.md", dungeon.text(context, warning))
            for monster, links in dungeon.places(context.monsters).items():
                by_note[monster].lairs.append(_nested(f"{dungeon.note.link()}, from {note.link()}", links))
                placed.add(monster)
        for monster in by_note.keys() - placed:
            by_note[monster].mentions.append(note.link())
        lines = [f"{dungeon.note.link()}: {', '.join(dungeon.facts())}" for dungeon in dungeons]
        self._folder.write(f"{note.path}.md", self._book_text(book, context, lines))
        heading = note.link() + (f" · {escaped(system)}" if system else "")
        return note.path.casefold(), _nested(heading, lines)

    def _book_text(self, book: BookRows, context: BookContext, dungeon_lines: list[str]) -> str:
        module, file = book.module, self._files.get(book.source.source_id)
        properties = {
            "tags": ["book"],
            "title": label(module["title"]),
            "system": label(module["system"] or ""),
            "pages": module["page_count"],
        }
        dungeon_ids = {dungeon["dungeon_id"] for dungeon in book.dungeons}
        monsters = sorted({monster.link() for monster in context.monsters.values()})
        town = [paragraphs(module["town_name"]), paragraphs(module["town_description"])]
        link = _link_to(file) if file else ""
        blocks = [
            " · ".join(filter(None, [link, context.origin])),
            paragraphs(module["description"]),
            _warning(row for row in book.open_disputes if row["dungeon_id"] not in dungeon_ids),
            section("Dungeons", bullets(dungeon_lines) or "No keyed site was found."),
            section("Hooks", bullets(map(escaped, module["hooks"]))),
            section("Town", *town, bullets(map(escaped, module["town_services"]))),
            section("Monsters", ", ".join(monsters)),
        ]
        if len(book.dungeons) != 1:
            writer = BlockWriter(context.link)
            opening = writer.write(without_title(context.text.opening(), context.note.title), top_heading=3)
            blocks.append(section("Before the keys" if book.dungeons else "Text", *opening))
            blocks.append(section("After the keys", *writer.write(context.text.closing(), top_heading=3)))
        return note_text(properties, blocks)


def _link_to(file: LibraryFile) -> str:
    link = f"Open [{escaped(file.archive_name or file.name)}]({Path(file.disk_path).as_uri()})"
    return f"{link}, which holds {escaped(file.name)}" if file.archive_name else link


def _book_notes(modules: list[Row], files: dict[str, LibraryFile]) -> dict[str, Note]:
    """Map each source id to its note, named by the book's title, plus the file's name where titles clash."""
    paths = {row["source_id"]: files[row["source_id"]].path if row["source_id"] in files else "" for row in modules}
    modules = sorted(modules, key=lambda row: paths[row["source_id"]])
    stems = [PurePath(paths[row["source_id"]]).stem for row in modules]
    titles = [row["title"].strip() or stem for row, stem in zip(modules, stems, strict=True)]
    uses = Counter(title.casefold() for title in titles)
    titles = [t if uses[t.casefold()] == 1 else f"{t} ({stem})" for t, stem in zip(titles, stems, strict=True)]
    named = zip(modules, titles, note_names(titles), strict=True)
    return {row["source_id"]: Note(f"Books/{name}", title) for row, title, name in named}


def _nested(item: str, under: Iterable[str]) -> str:
    return "\n    - ".join([item, *under])


def _warning(disputes: Iterable[Row]) -> str:
    lines = [f"> - {escaped(dispute['message'])}" for dispute in disputes]
    return "\n".join(["> [!warning]- Check against the book", *lines]) if lines else ""
