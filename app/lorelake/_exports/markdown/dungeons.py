"""A dungeon's note: its maps and its key, to run the game from."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from lorelake._exports.markdown.blocks import BlockWriter
from lorelake._exports.markdown.maps import BookMaps
from lorelake._exports.markdown.text import Note, bullets, heading_key, label, note_text, section
from lorelake._passages.book import BookText, without_title
from lorelake._values import Row
from lorelake._wording import area_heading, page_range, party_levels, plural, printed_key

_OWN_HEADINGS = ("Monsters", "Key", "After the key")


class BookContext(NamedTuple):
    """What the notes of one book's dungeons share."""

    note: Note
    system: str
    origin: str  # the note on OCR
    text: BookText
    monsters: Mapping[str, Note]  # by slug
    maps: BookMaps
    link: Callable[[str, str], str]  # from an area's id and the words to show


class DungeonNote:
    def __init__(self, dungeon: Row, note: Note) -> None:
        self.dungeon, self.note = dungeon, note
        self.areas: list[Row] = [area for level in dungeon["levels"] for area in level["areas"]]
        self._headings = dict(self._distinct_headings())

    def facts(self) -> list[str]:
        levels = len(self.dungeon["levels"])
        is_graded = self.dungeon["min_party_level"] is not None or self.dungeon["max_party_level"] is not None
        size = plural(len(self.areas), "area") + (f" on {levels} levels" if levels > 1 else "")
        return [size, party_levels(self.dungeon)] if is_graded else [size]

    def area_link(self, area_id: str, shown: str | None = None) -> str:
        return self.note.link_to(self._headings[area_id], shown)

    def area_target(self, area_id: str) -> str:
        return f"{self.note.path}#{self._headings[area_id]}"

    def places(self, monsters: Mapping[str, Note]) -> dict[Note, list[str]]:
        """Map each monster's note to links to the areas that it is in."""
        places: dict[Note, list[str]] = {}
        for area in self.areas:
            for monster, count in _occupants(area, monsters).items():
                places.setdefault(monster, []).append(_counted(self.area_link(area["area_id"]), count))
        return places

    def text(self, book: BookContext, warning: str) -> str:
        """Render the note. That of a book's only dungeon holds the whole book."""
        properties = {
            "tags": ["dungeon"],
            "book": book.note.link(),
            "system": label(book.system),
            "min_party_level": self.dungeon["min_party_level"],
            "max_party_level": self.dungeon["max_party_level"],
            "areas": len(self.areas),
        }
        writer = BlockWriter(book.link, set(map(heading_key, self._headings.values())))
        before, after = book.text.before(self.dungeon["dungeon_id"]), book.text.after(self.dungeon["dungeon_id"])
        if len(book.text.dungeons) == 1:
            before, after = book.text.opening() + before, after + book.text.closing()
        blocks = [" · ".join(filter(None, [f"From {book.note.link()}", *self.facts(), book.origin])), warning]
        blocks += writer.write(without_title(before, self.note.title, book.note.title), top_heading=2)
        for level in self.dungeon["levels"]:
            blocks.append(f"## Level {level['level']}" if len(self.dungeon["levels"]) > 1 else "## Key")
            if level["map_pages"]:
                blocks.append(f"*Map on {page_range(level['map_pages'])}*")
            blocks += book.maps.blocks(level, book.link)
            blocks += [block for area in level["areas"] for block in self._area_blocks(area, book, writer)]
        blocks.append(section("After the key", *writer.write(after, top_heading=3)))
        roster = sorted(f"{note.link()}: {', '.join(links)}" for note, links in self.places(book.monsters).items())
        return note_text(properties, [*blocks, section("Monsters", bullets(roster))])

    def _area_blocks(self, area: Row, book: BookContext, writer: BlockWriter) -> Iterator[str]:
        if above := writer.write(book.text.above(area["area_id"]), top_heading=3):
            yield from above if above[0].startswith("#") else ["---", *above]
        yield f"### {self._headings[area['area_id']]}"
        present = ", ".join(_counted(note.link(), count) for note, count in _occupants(area, book.monsters).items())
        yield " · ".join(filter(None, [f"*{page_range(area['source_pages']).capitalize()}*", present]))
        if area["text"] is None:
            yield "*Its entry was not found on the page.*"
        yield from writer.write(book.text.entry(area["area_id"]), top_heading=4)

    def _distinct_headings(self) -> Iterator[tuple[str, str]]:
        """Yield each area's id with a unique heading, since a link leads to the first heading that matches."""
        own = [*_OWN_HEADINGS, *(f"Level {level['level']}" for level in self.dungeon["levels"])]
        taken = {"", *map(heading_key, own)}
        for area in self.areas:
            heading = plain = label(area_heading(printed_key(area), area["name"]))
            repeats = 0
            while heading_key(heading) in taken:
                repeats += 1
                heading = f"{plain} (level {area['level']}{f', {repeats}' if repeats > 1 else ''})".lstrip()
            taken.add(heading_key(heading))
            yield area["area_id"], heading


def _occupants(area: Row, monsters: Mapping[str, Note]) -> dict[Note, int | None]:
    """How many of each creature are in the area. Two of its names in one entry are taken for the same ones."""
    counts: dict[Note, int | None] = {}
    for slug, count in area["monsters"].items():
        counts[monsters[slug]] = counts.get(monsters[slug]) or count
    return counts


def _counted(link: str, count: int | None) -> str:
    return f"{link} ×{count}" if count else link
