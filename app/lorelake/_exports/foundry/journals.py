"""A book's journals: one for each level, with a page for each area, and one for the rest of its text."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from lorelake._exports.foundry.documents import Documents, in_order
from lorelake._exports.foundry.text import PageWriter, content_link, inert
from lorelake._exports.map_pictures import Battlemap
from lorelake._exports.sources import BookRows
from lorelake._passages.blocks import Block
from lorelake._passages.book import shown, without_title
from lorelake._values import Row
from lorelake._wording import area_heading, page_range, printed_key

_HTML_FORMAT = 1
_TOP_HEADING = 2  # under the page's own title


class Journals:
    def __init__(self, documents: Documents, book: BookRows, maps: Sequence[Battlemap]) -> None:
        self._documents, self._book, self._text = documents, book, book.text()
        self._monsters = {monster["slug"]: monster for monster in book.monsters}
        self._scenes = {
            pin.area_id: documents.scene_id(one.level_map.map_id)
            for one in reversed(maps)
            for pin in one.level_map.pins
        }
        uuids = {
            area["area_id"]: f"JournalEntry.{documents.journal_id(area)}.JournalEntryPage.{documents.page_id(area)}"
            for area in book.areas
        }
        self._writer = PageWriter(uuids.__getitem__)

    def all(self) -> list[Row]:
        book = self._book
        own_name = f"{book.title}: the book" if book.dungeons else book.title
        journals = [(self._documents.id("book"), own_name, list(self._book_pages()))]
        for dungeon in book.dungeons:
            for level in dungeon["levels"]:
                title = book.level_name(level["dungeon_id"], level["level"])
                journals.append((self._documents.journal_id(level), title, list(self._level_pages(dungeon, level))))
        return [self._documents.new(own_id, title, pages=in_order(pages)) for own_id, title, pages in journals if pages]

    def _book_pages(self) -> Iterator[Row]:
        opening = without_title(self._text.opening(), self._book.title)
        yield from self._stretch(("opening",), "Before the key" if self._book.dungeons else "Text", opening)
        yield from self._stretch(("closing",), "After the key", self._text.closing())
        if disputes := [Markup("<li>{}</li>").format(inert(row["message"])) for row in self._book.open_disputes]:
            content = Markup("<ul>{}</ul>").format(Markup().join(disputes))
            yield self._page(self._documents.id("disputes"), "Check against the book", content)

    def _level_pages(self, dungeon: Row, level: Row) -> Iterator[Row]:
        dungeon_id = dungeon["dungeon_id"]
        if level is dungeon["levels"][0]:
            before = without_title(self._text.before(dungeon_id), dungeon["name"])
            yield from self._stretch(("before", dungeon_id), "Introduction", before)
        for area in level["areas"]:
            above = shown(self._text.above(area["area_id"]))
            title = above[0].text if above and above[0].kind == "heading" else f"Before {printed_key(area)}"
            yield from self._stretch(("above", area["area_id"]), title, without_title(above, title))
            heading = area_heading(printed_key(area), area["name"])
            yield self._page(self._documents.page_id(area), heading, Markup("\n").join(self._area_parts(area)))
        if level is dungeon["levels"][-1]:
            yield from self._stretch(("after", dungeon_id), "After the key", self._text.after(dungeon_id))

    def _area_parts(self, area: Row) -> Iterator[Markup]:
        area_id, facts = area["area_id"], [page_range(area["source_pages"]).capitalize()]
        if area_id in self._scenes:
            facts.append(content_link(f"Scene.{self._scenes[area_id]}", "Map"))
        for slug, count in area["monsters"].items():
            facts.append(inert(self._monsters[slug]["name"]) + (f" ×{count}" if count else ""))
        yield Markup('<p class="facts">{}</p>').format(Markup(" · ").join(facts))
        if area["text"] is None:
            yield Markup("<p><em>Its entry was not found on the page.</em></p>")
        yield self._html(self._text.entry(area_id))
        for slug in area["monsters"]:
            yield self._html(self._text.statistics_elsewhere(area_id, self._monsters[slug]))

    def _stretch(self, subject: tuple[str, ...], title: str, blocks: list[Block]) -> Iterator[Row]:
        """A page for text outside the key, if there is any."""
        if content := self._html(blocks):
            yield self._page(self._documents.id(*subject), title, content)

    def _html(self, blocks: list[Block]) -> Markup:
        return self._writer.write(shown(blocks), _TOP_HEADING)

    def _page(self, page_id: str, title: str, content: Markup) -> Row:
        text = {"format": _HTML_FORMAT, "content": f'<div class="lorelake">{content.strip()}</div>'}
        return self._documents.new(page_id, title, type="text", text=text)
