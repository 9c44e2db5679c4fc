"""Cuts a book's lines into blocks: at its paragraphs, its headings, and the ends of its entries and stat blocks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from lorelake_core.books.documents.model import Line
from lorelake_core.books.keys.printed import parse_line
from lorelake_core.books.layout.entries import Entry, Position
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import wraps
from lorelake_core.books.layout.section_titles import interrupts_sentence, is_title
from lorelake_core.books.passages.model import Block, part_of
from lorelake_core.books.passages.tables import is_dice_head, roll_of
from lorelake_core.corrections.model import PassageKind

# Symbol fonts keep their bullets at private codes.
BULLET = re.compile(r"[•▪■□●○◦◆◇►▸▶➢➤✦❖‣·\uf000-\uf8ff]\s?\S|[-–*+] [^\d\s]")
_NAME_END = re.compile(r"(?P<aside> ?\([^()]{1,30}\))?(?P<mark>[.:!?]+(?: |$)| [-–—](?: |$)|$)?")
_FARTHEST_NAME_CHARS = 20  # from the start of an entry: room for "Location 12a:"
_TOUCHING_EM = 1.2


def cut_blocks(book: BookLines, entries: Mapping[str, Entry], stat_blocks: Sequence[range]) -> list[Block]:
    """The book in reading order. Each block is `prose` unless it is plainly a heading, a label or a stat block."""
    starts: dict[Position, str] = {}
    for area_id, entry in entries.items():
        starts.setdefault(entry.start, area_id)
    ends = {entries[area_id].end: area_id for area_id in starts.values()}
    heading_ends = {start: _heading_end(book, entries[area_id]) for start, area_id in starts.items()}
    titles = {at for at in book.headings if is_title(book, at)}
    in_stat_block = {at for lines in stat_blocks for at in lines}
    edges = {(edge, 0) for lines in stat_blocks if lines for edge in (lines.start, lines.stop)}
    cuts = sorted(
        {*starts, *ends, *heading_ends.values(), *edges, *((at, 0) for at in _paragraph_starts(book, titles))}
    )
    blocks: list[Block] = []
    owner: str | None = None
    heading_end = 0, 0
    for start, end in pairwise(cuts):
        if start in starts:
            owner, heading_end = starts[start], heading_ends[start]
        elif start in ends and ends[start] == owner:
            owner = None
        if not (lines := _lines_between(book, start, end)):
            continue
        at, column = start
        places = list(range(at + (column > 0), end[0] + (end[1] > 0)))
        kind: PassageKind = "prose"
        if start < heading_end:
            kind = "heading"
        elif at in in_stat_block and not (at in book.map_lines and at == book.lines_on(book.page_of[at])[-1]):
            kind = "stat_block"
        elif at in book.map_lines or (at in book.heading_set and interrupts_sentence(book, at)):
            kind = "label"
        elif at in titles and not column:
            kind = "heading"
        block = Block(kind, book.page_of[at], lines, places, owner, start in starts, is_run_on=column > 0)
        if blocks and start < heading_end and start not in starts:
            blocks[-1].absorb(block)
        else:
            blocks.append(block)
    return [block for _, page in groupby(blocks, attrgetter("page")) for block in _in_columns(list(page))]


def _paragraph_starts(book: BookLines, titles: set[int]) -> Iterator[int]:
    """The first line of each paragraph, list item or cell, and the end of the book."""
    lines, page_of, labels = book.lines, book.page_of, book.map_lines
    yield from (0, len(lines))
    first = 0
    for at, (above, line) in enumerate(pairwise(lines), 1):
        if at in titles or at - 1 in titles:
            is_new = not (at in titles and at - 1 in titles and wraps(book, at - 1))
        else:
            is_new = (
                (line.block != above.block or page_of[at] != page_of[at - 1] or line.x0 > above.x1)
                or ((at in labels) != (at - 1 in labels) and above.text[-1] != "-")
                or (line.text[0] in "d1D" and is_dice_head(line.text, book.opening(at + 1, at + 2)))
                or (not line.text[0].isalpha() and _is_next_item(line, above, lines[first]))
            )
        if is_new:
            yield (first := at)


def _is_next_item(line: Line, above: Line, first: Line) -> bool:
    """Whether a line opens an item of a list, in the paragraph that `first` opens."""
    if BULLET.match(line.text):
        # A dash may as well open a line in the middle of a sentence.
        return line.text[0] not in "-–+" or first.text[0] == line.text[0] or above.text[-1] == ":"
    roll = roll_of(line.text)
    if roll and line.x0 < first.x0 - 2 * line.size:  # back from a cell to the column of numbers
        return True
    before = roll and roll_of(first.text)
    is_first = bool(roll) and (is_dice_head(above.text, line.text) or (above.text[-1] == ":" and line.text[0] == "1"))
    return bool(roll and (roll[0] == before[1] + 1 if before else is_first))


def _lines_between(book: BookLines, start: Position, end: Position) -> list[Line]:
    lines = book.lines[start[0] : end[0]]
    if end[1]:
        lines.append(part_of(book.lines[end[0]], start[1] if start[0] == end[0] else 0, end[1]))
    if start[1] and start[0] < end[0]:
        lines[0] = part_of(lines[0], start[1])
    return [line for line in lines if line.text] if start[1] or end[1] else lines


def _heading_end(book: BookLines, entry: Entry) -> Position:
    """Where an entry's key and name end. A name that goes on as a sentence is left to the text."""
    at, column = entry.start
    if not column and len(book.lines[at].text) <= 7 and entry.name and at + 1 < entry.end[0]:
        at += book.lines[at + 1].text.startswith(entry.name)  # the key has a line to itself
    line = book.lines[at]
    if at in book.heading_set and not column and not _is_carried_on(book, at):
        return min((at + 1 + wraps(book, at), 0), entry.end)
    name_at = line.text.find(entry.name, column, column + _FARTHEST_NAME_CHARS + len(entry.name)) if entry.name else -1
    ending = _NAME_END.match(line.text, name_at + len(entry.name)) if name_at >= 0 else None
    is_set_off = ending and (line.bold_chars == ending.start() or entry.name.isupper())
    is_set_off = is_set_off and not line.text[name_at + len(entry.name) :].lstrip()[:1].islower()
    if ending and (ending["mark"] is not None or is_set_off):
        column = ending.end()
    elif keyed := parse_line(line.text[column:]):
        column = len(line.text) - len(keyed.rest)
    return min((at, column) if column < len(line.text) else (at + 1, 0), entry.end)


def _is_carried_on(book: BookLines, at: int) -> bool:
    """Whether the next line goes on with a sentence that starts after the name on this one."""
    line = book.lines[at]
    has_more = max(line.lead_chars, line.bold_chars) < len(line.text) - 1
    return has_more and book.opening(at + 1, at + 2)[:1].islower()


def is_under(block: Block, above: Block) -> bool:
    """Whether a block stands straight below another, with no room for a line between them."""
    em = block.lines[0].size
    return -em < block.box[1] - above.box[3] < _TOUCHING_EM * em and abs(block.box[0] - above.box[0]) < 3 * em


def _in_columns(blocks: list[Block]) -> list[Block]:
    """One page's blocks, with any that are read apart from the text straight above them put back under it.

    A table or a picture can part the two in reading order, and the lower would then go to another entry.
    """
    place = 1
    while place < len(blocks):
        block, before = blocks[place], blocks[place - 1]
        has_jumped = block.box[1] < before.box[1] or block.box[0] > before.box[2] or block.box[2] < before.box[0]
        is_loose = has_jumped and _is_text(block)
        hosts = [host for host in range(place - 1) if is_under(block, blocks[host])] if is_loose else []
        if hosts and blocks[hosts[-1]].area_id not in (None, block.area_id) and blocks[hosts[-1]].kind != "label":
            end = place + 1
            while end < len(blocks) and _is_text(blocks[end]) and is_under(blocks[end], blocks[end - 1]):
                end += 1
            for moved in blocks[place:end]:
                moved.area_id = blocks[hosts[-1]].area_id
            blocks[hosts[-1] + 1 : end] = blocks[place:end] + blocks[hosts[-1] + 1 : place]
            place = end
        else:
            place += 1
    return blocks


def _is_text(block: Block) -> bool:
    return block.is_body and block.kind != "heading" and not block.is_run_on
