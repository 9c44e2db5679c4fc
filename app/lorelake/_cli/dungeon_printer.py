"""Prints a dungeon for `show`."""

from lorelake._passages.blocks import Block
from lorelake._passages.book import BookText, shown, without_title
from lorelake._passages.terminal import Terminal
from lorelake._values import Row
from lorelake._wording import area_heading, ocr_note, page_range, party_levels, plural, printed_key


class DungeonPrinter:
    def __init__(self, dungeon: Row, areas: list[Row], text: BookText) -> None:
        self._dungeon, self._areas, self._text = dungeon, areas, text
        self._terminal = Terminal()
        self._level = areas[0]["level"] if len({area["level"] for area in areas}) == 1 else None

    def dungeon(self, key_only: bool) -> None:
        """Print the key, between what the book says before and after it."""
        text, dungeon_id = self._text, self._dungeon["dungeon_id"]
        titles = self._dungeon["name"], self._dungeon["title"]
        before = shown(without_title(text.opening(), *titles) + without_title(text.before(dungeon_id), *titles))
        after = shown(text.after(dungeon_id) + text.closing())
        self._title()
        if before and not key_only:
            self._terminal.blocks(before)
            self._part("KEY")
        for area in self._areas:
            self._open_level(area)
            if not key_only:
                self._terminal.blocks(shown(text.above(area["area_id"])))
            self._area(area, text.entry(area["area_id"]))
        if after and not key_only:
            self._part("AFTER THE KEY")
            self._terminal.blocks(after)

    def rooms(self, areas: list[Row]) -> None:
        """Print some areas, each with the statistics of its creatures, wherever the book has them."""
        self._title()
        for area in areas:
            self._open_level(area)
            blocks = self._text.entry(self._text.owner(area["area_id"]))
            for monster in area["monsters"]:
                blocks += self._text.statistics_elsewhere(area["area_id"], monster)
            self._area(area, blocks)

    def unkeyed_book(self) -> None:
        book = self._dungeon
        self._terminal.line(book["title"] or book["file"], "bold")
        self._terminal.line(" · ".join(filter(None, [book["file"], book["system"], "no keyed site"])), "dim")
        self._terminal.blocks(shown(without_title(self._text.opening(), book["title"])))

    def _title(self) -> None:
        dungeon, size = self._dungeon, plural(len(self._areas), "area")
        facts = [dungeon["title"], dungeon["file"], dungeon["system"], party_levels(dungeon), size]
        facts.append(None if dungeon["confidence"] is None else f"confidence {dungeon['confidence']:.2f}")
        self._terminal.line(dungeon["name"] or dungeon["dungeon_id"], "bold")
        self._terminal.line(" · ".join(filter(None, [*facts, ocr_note(dungeon["ocr_share"])])), "dim")

    def _part(self, name: str) -> None:
        self._terminal.line()
        self._terminal.line(name, "bold reverse")

    def _open_level(self, area: Row) -> None:
        if area["level"] != self._level:
            self._level = area["level"]
            self._part(f"LEVEL {self._level}")

    def _area(self, area: Row, blocks: list[Block]) -> None:
        self._terminal.line()
        heading = area_heading(printed_key(area), area["name"])
        self._terminal.line(f"{heading} ({page_range(area['source_pages'])})", "bold red")
        if area["monsters"]:
            counted = (f"{m['name']} ×{m['count']}" if m["count"] else m["name"] for m in area["monsters"])
            self._terminal.note(f"Monsters: {', '.join(counted)}")
        if area["text"] is None:
            self._terminal.note("Its entry was not found on the page.")
        self._terminal.blocks(shown(blocks), is_entry=True)
