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
    blocks = list(blocks)
    top = min((block.depth for block in blocks if block.kind == "heading"), default=0)
    writer = _Writer(address)
    return Markup("\n").join(
        writer.block(block, min(top_heading + block.depth - top, _LOWEST_HEADING)) for block in blocks
    )


class _Writer:
    def __init__(self, address: Callable[[str], str]) -> None:
        self._address = address

    def block(self, block: Block, heading_level: int) -> Markup:
        first = block.paragraphs[0]
        if block.table:
            return _element("div", self._table(block.table), "table", first.position, block.page)
        if block.kind == "heading":
            return _element(f"h{heading_level}", printable(block.text), "heading", first.position, block.page)
        if block.kind == "label":
            return _element("p", printable(block.text), "label", first.position, block.page)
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
        parts = []
        for area_id, group in groupby(runs, key=lambda run: run.area_id):
            words = Markup().join(map(_styled, group))
            parts.append(Markup('<a href="{}">{}</a>').format(self._address(area_id), words) if area_id else words)
        return parts


def _styled(run: Run) -> str:
    text = _element("em", printable(run.text)) if run.is_italic else printable(run.text)
    return _element("strong", text) if run.is_bold else text


def _element(
    tag: str, content: str | list[Markup], style: str = "", position: int | None = None, page: int | None = None
) -> Markup:
    """An element round the content, which is escaped unless it is `Markup`."""
    attributes = f' class="{style}"' if style else ""
    if position is not None:
        attributes += f' id="p{position:d}" data-page="{page or 0:d}" dir="auto"'
    inner = Markup().join([content] if isinstance(content, str) else content)
    return Markup(f"<{tag}{attributes}>{inner}</{tag}>")
