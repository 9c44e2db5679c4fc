"""Writes blocks as HTML. Each passage's element has the id `p` and its position."""

from collections.abc import Callable, Iterable
from itertools import groupby
from urllib.parse import quote

from markupsafe import Markup

from lorelake._passages.blocks import Block, Paragraph, Run, Runs, Table
from lorelake._values import printable

_LOWEST_HEADING = 6


def to_html(
    blocks: Iterable[Block], top_heading: int = 3, address: Callable[[str], str] = lambda area_id: f"#{quote(area_id)}"
) -> Markup:
    """`top_heading` is the level of the outermost headings, and `address` gives the link to an area."""
    return HtmlWriter(address).write(blocks, top_heading)


class HtmlWriter:
    """A subclass may override `text` and `link`, for a program that has markup of its own."""

    def __init__(self, address: Callable[[str], str]) -> None:
        self.address = address

    def write(self, blocks: Iterable[Block], top_heading: int) -> Markup:
        blocks = list(blocks)
        top = min((block.depth for block in blocks if block.kind == "heading"), default=0)
        return Markup("\n").join(
            self._block(block, min(top_heading + block.depth - top, _LOWEST_HEADING)) for block in blocks
        )

    def text(self, words: str) -> str:
        """The words to show, which are then escaped."""
        return printable(words)

    def link(self, area_id: str, runs: Runs) -> Markup:
        return Markup('<a href="{}">{}</a>').format(self.address(area_id), self._styled(runs))

    def _block(self, block: Block, heading_level: int) -> Markup:
        first = block.paragraphs[0]
        if block.table:
            return _element("div", self._table(block.table), "table", first.position, block.page)
        if block.kind == "heading":
            return _element(f"h{heading_level}", self.text(block.text), "heading", first.position, block.page)
        if block.kind == "label":
            return _element("p", self.text(block.text), "label", first.position, block.page)
        if block.kind == "list_item":
            return _element("ul", [self._item(item, block.page) for item in block.paragraphs])
        paragraphs = [_element("p", self._inline(one.runs), "", one.position, block.page) for one in block.paragraphs]
        if block.kind == "read_aloud":
            return _element("blockquote", paragraphs, "read-aloud")
        return _element("div", paragraphs, "stat-block") if block.kind == "stat_block" else Markup().join(paragraphs)

    def _item(self, item: Paragraph, page: int | None) -> Markup:
        number = [_element("b", item.number), Markup(" ")] if item.number else []
        style = "numbered" if item.number else "nested" if item.is_nested else ""
        return _element("li", [*number, *self._inline(item.runs)], style, item.position, page)

    def _table(self, table: Table) -> Markup:
        def row(cells: list[Runs], tag: str) -> Markup:
            return _element("tr", [_element(tag, self._inline(cell)) for cell in cells])

        head = [_element("thead", row(table.head, "th"))] if table.head else []
        body = _element("tbody", [row(cells, "td") for cells in table.rows])
        return _element("table", [*head, body], "rolled" if table.is_rolled else "")

    def _inline(self, runs: Runs) -> list[Markup]:
        groups = groupby(runs, key=lambda run: run.area_id)
        return [self.link(area_id, list(group)) if area_id else self._styled(group) for area_id, group in groups]

    def _styled(self, runs: Iterable[Run]) -> Markup:
        parts = []
        for run in runs:
            text = _element("em", self.text(run.text)) if run.is_italic else self.text(run.text)
            parts.append(_element("strong", text) if run.is_bold else text)
        return Markup().join(parts)


def _element(
    tag: str, content: str | list[Markup], style: str = "", position: int | None = None, page: int | None = None
) -> Markup:
    """An element round the content, which is escaped unless it is `Markup`."""
    attributes = f' class="{style}"' if style else ""
    if position is not None:
        attributes += f' id="p{position:d}" data-page="{page or 0:d}" dir="auto"'
    inner = Markup().join([content] if isinstance(content, str) else content)
    return Markup(f"<{tag}{attributes}>{inner}</{tag}>")
