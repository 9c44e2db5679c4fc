"""A dungeon's note: its maps and its key, to run the game from."""

import re
from collections.abc import Iterator, Mapping

from lorelake._exports.markdown.text import Note, bullets, heading_key, label, note_text, paragraphs, section
from lorelake._values import Row
from lorelake._wording import area_heading, entry_body, page_range, party_levels, plural

_REFERENCE = re.compile(r"\b(?:area|room|location) (\w+(?:\.\w+)*)(?![\w'’-])", re.IGNORECASE)
_OWN_HEADINGS = ("Monsters", "Key")


class DungeonNote:
    def __init__(self, dungeon: Row, note: Note) -> None:
        self.dungeon, self.note = dungeon, note
        self.areas: list[Row] = [area for level in dungeon["levels"] for area in level["areas"]]
        self._headings = dict(self._distinct_headings())
        self._by_key: dict[str, list[Row]] = {}
        for area in self.areas:
            self._by_key.setdefault(_printed_key(area).casefold(), []).append(area)

    def facts(self) -> list[str]:
        levels = len(self.dungeon["levels"])
        is_graded = self.dungeon["min_party_level"] is not None or self.dungeon["max_party_level"] is not None
        size = plural(len(self.areas), "area") + (f" on {levels} levels" if levels > 1 else "")
        return [size, party_levels(self.dungeon)] if is_graded else [size]

    def area_link(self, area: Row, shown: str | None = None) -> str:
        return self.note.link_to(self._headings[area["area_id"]], shown)

    def places(self) -> dict[str, list[str]]:
        """Map each monster's slug to links to the areas that it is in."""
        places: dict[str, list[str]] = {}
        for area in self.areas:
            for slug, count in area["monsters"].items():
                places.setdefault(slug, []).append(_counted(self.area_link(area), count))
        return places

    def text(
        self,
        book: Note,
        system: str,
        monsters: Mapping[str, Note],
        maps: Mapping[int, str],
        warning: str,
        origin: str = "",
    ) -> str:
        """Render the dungeon's note. `maps` holds the pictures' paths by page, and `origin` is the note on OCR."""
        properties = {
            "tags": ["dungeon"],
            "book": book.link(),
            "system": label(system),
            "min_party_level": self.dungeon["min_party_level"],
            "max_party_level": self.dungeon["max_party_level"],
            "areas": len(self.areas),
        }
        blocks = [" · ".join(filter(None, [f"From {book.link()}", *self.facts(), origin])), warning]
        for level in self.dungeon["levels"]:
            blocks.append(f"## Level {level['level']}" if len(self.dungeon["levels"]) > 1 else "## Key")
            if level["map_pages"]:
                blocks.append(f"*Map on {page_range(level['map_pages'])}*")
            blocks += [f"![[{maps[page]}]]" for page in level["map_pages"] if page in maps]
            blocks += [block for area in level["areas"] for block in self._area_blocks(area, monsters)]
        roster = sorted(f"{monsters[slug].link()}: {', '.join(links)}" for slug, links in self.places().items())
        return note_text(properties, [*blocks, section("Monsters", bullets(roster))])

    def _area_blocks(self, area: Row, monsters: Mapping[str, Note]) -> Iterator[str]:
        yield f"### {self._headings[area['area_id']]}"
        present = ", ".join(_counted(monsters[slug].link(), count) for slug, count in area["monsters"].items())
        yield " · ".join(filter(None, [f"*{page_range(area['source_pages']).capitalize()}*", present]))
        if area["text"] is None:
            yield "*Its entry was not found on the page.*"
        body = paragraphs(entry_body(area["text"] or "", _printed_key(area), area["name"]))
        yield _REFERENCE.sub(lambda match: self._linked(match, area), body)

    def _linked(self, reference: re.Match[str], area: Row) -> str:
        """Turn a reference such as `area 3` into a link, if only one area of the dungeon has that key."""
        meant = self._by_key.get(reference[1].casefold(), [])
        is_article = reference[1] == "a"  # "in this room a troll sleeps"
        is_embed = reference.string.endswith("!", 0, reference.start())
        if len(meant) != 1 or meant[0] is area or is_article or is_embed:
            return reference[0]
        return self.area_link(meant[0], reference[0])

    def _distinct_headings(self) -> Iterator[tuple[str, str]]:
        """Yield each area's id with a unique heading, since a link leads to the first heading that matches."""
        own = [*_OWN_HEADINGS, *(f"Level {level['level']}" for level in self.dungeon["levels"])]
        taken = {"", *map(heading_key, own)}
        for area in self.areas:
            heading = plain = label(area_heading(_printed_key(area), area["name"]))
            repeats = 0
            while heading_key(heading) in taken:
                repeats += 1
                heading = f"{plain} (level {area['level']}{f', {repeats}' if repeats > 1 else ''})".lstrip()
            taken.add(heading_key(heading))
            yield area["area_id"], heading


def _printed_key(area: Row) -> str:
    return str(area["source_label"] or area["key"])


def _counted(link: str, count: int | None) -> str:
    return f"{link} ×{count}" if count else link
