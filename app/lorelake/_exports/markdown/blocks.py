"""Writes blocks as Obsidian's Markdown."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import groupby
from typing import NamedTuple

from lorelake._exports.markdown.text import as_line, escaped, escaped_words, heading_key
from lorelake._passages.blocks import Block, Paragraph, Run, Runs, Table, passages_of, plain, to_blocks

_LOWEST_HEADING = 6
_CALLOUTS = {"read_aloud": "[!quote] Read aloud", "stat_block": "[!example] Statistics"}
_PADDED = re.compile(r"(\s*)(.*?)(\s*)", re.DOTALL)
_PUNCTUATED = re.compile(r"([\W_]*)(.*?)([\W_]*)", re.DOTALL)


class BlockWriter(NamedTuple):
    link: Callable[[str, str], str] = lambda area_id, words: escaped_words(words)
    taken: Collection[str] = ()  # the `heading_key` of each heading that links lead to, which no other may have

    def write(self, blocks: Iterable[Block], top_heading: int) -> list[str]:
        """Each block of running text. `top_heading` is the level of the outermost headings."""
        blocks = [block for block in blocks if block.kind != "label"]
        top = min((block.depth for block in blocks if block.kind == "heading"), default=0)
        return [self._block(block, min(top_heading + block.depth - top, _LOWEST_HEADING)) for block in blocks]

    def _block(self, block: Block, heading_level: int) -> str:
        if block.table:
            return self._table(block.table)
        if block.kind == "heading":
            if heading_key(block.text) in self.taken:
                return self.line([Run(block.text, is_bold=True)])
            return f"{'#' * heading_level} {escaped(block.text)}"
        if block.kind == "list_item":
            return "\n".join(map(self._item, block.paragraphs))
        lines = [self.line(paragraph.runs) for paragraph in block.paragraphs]
        if block.kind in _CALLOUTS:
            between = "\n>\n> " if block.kind == "read_aloud" else "  \n> "
            return f"> {_CALLOUTS[block.kind]}\n> {between.join(lines)}"
        return "\n\n".join(lines)

    def _item(self, item: Paragraph) -> str:
        # Markdown would count a numbered list afresh, so the printed number stays as text.
        number = [Run(item.number, is_bold=True), Run(" ")] if item.number else []
        return f"{'    ' if item.is_nested else ''}- {self.line(number + item.runs)}"

    def _table(self, table: Table) -> str:
        def row(cells: Iterable[str]) -> str:
            return f"| {' | '.join(cells)} |"

        def cell(runs: Runs) -> str:
            return re.sub(r"\\.|\|", lambda found: found[0].rjust(2, "\\"), self.line(runs))  # a link's bar

        width = len(table.rows[0])
        rule = [":-:" if table.is_rolled else "---", *["---"] * (width - 1)]
        head = row(map(cell, table.head or [[]] * width))
        return "\n".join([head, row(rule), *(row(map(cell, cells)) for cells in table.rows)])

    def line(self, runs: Runs) -> str:
        """The runs as one line."""
        parts = [(stars, list(group)) for stars, group in groupby(runs, key=_stars)]
        line = ""
        for at, (stars, own) in enumerate(parts):
            following = plain(parts[at + 1][1])[:1] if at + 1 < len(parts) else ""
            if stars and (line.endswith("*") or line[-1:].isalnum() or following.isalnum()):
                # Markdown takes stars for text between a letter and punctuation, or straight after other stars.
                words = _PUNCTUATED.fullmatch(plain(own))
                assert words
                stars = "" if line.endswith("*") and not words[1] else stars
                line += escaped_words(words[1]) + stars + escaped_words(words[2]) + stars + escaped_words(words[3])
            else:
                words = _PADDED.fullmatch(self._linked(own))
                assert words
                line += words[1] + stars + words[2] + stars + words[3]
        return as_line(line)

    def _linked(self, runs: Runs) -> str:
        text = ""
        for area_id, group in groupby(runs, key=lambda run: run.area_id):
            words = plain(list(group))
            is_embed = text.endswith("!")
            text += self.link(area_id, words) if area_id and not is_embed else escaped_words(words)
        return text


def paragraphs(text: str) -> str:
    """Write plain text as escaped paragraphs, turning its own bullets into a list."""
    return "\n\n".join(BlockWriter().write(to_blocks(passages_of(text)), top_heading=2))


def _stars(run: Run) -> str:
    return "*" * (2 * run.is_bold + run.is_italic) if any(map(str.isalnum, run.text)) else ""
