"""Finds tables among a book's blocks: cells set in rows and columns, and lists to roll a die on."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lorelake_core.books.documents.model import Line
from lorelake_core.books.layout.list_signs import DIE, DIE_FACES
from lorelake_core.books.passages.model import Block, Row, part_of

# "3", "3.", "(3)", "3-4:", "96-00" or "6+", before words
_ROLL = re.compile(r"\(?(?P<roll>(?P<low>\d{1,3})(?: ?[-–] ?(?P<high>\d{1,3})|\+)?)(?:[.:)]+(?!\d) ?| [-–—=] | |$)")
_DIE_HEAD = re.compile(rf"(?:{DIE.pattern}|d%)(?= \S)")
_FEWEST_ROLLS = 3
_LONGEST_CELL_LINES = 12
_LONGEST_HEAD = 40
_MOST_LINES_OF_A_ROW = 4  # on average, where no die is named


def with_tables(blocks: list[Block]) -> list[Block]:
    """The blocks, with those of each table joined into one. The items of other numbered lists are marked as such."""
    return list(_with_dice_lists(list(_with_grids(blocks))))


def cell_text(printed: str) -> str:
    """A cell without the marks round its roll, if it is one."""
    return found["roll"] if (found := _ROLL.fullmatch(printed + " ")) else printed


def _with_grids(blocks: list[Block]) -> Iterator[Block]:
    rows: list[list[Block]] = []
    for block in blocks:
        if rows and _is_beside(block, rows[-1]):
            rows[-1].append(block)
        else:
            rows.append([block])
    place = 0
    while place < len(rows):
        end = place + 1
        while len(rows[place]) > 1 and end < len(rows) and _is_next_row(rows[end], rows[place:end]):
            end += 1
        while len(rows[end - 1]) == 1 and end > place + 1 and not _roll(rows[end - 1][0]):
            end -= 1
        if sum(len(row) > 1 for row in rows[place:end]) > 1:
            yield _table([block for row in rows[place:end] for block in row], _aligned(rows[place:end]))
            place = end
        else:
            yield from rows[place]
            place += 1


def _is_beside(block: Block, row: list[Block]) -> bool:
    before = row[-1]
    if block.box[0] <= before.box[2] - 1 or block.page != before.page or block.area_id != before.area_id:
        return False
    is_level = block.box[1] < before.box[3] - 2 and before.box[1] < block.box[3] - 2
    is_cell = all(len(one.lines) <= _LONGEST_CELL_LINES and not one.opens_entry for one in (block, before))
    return is_level and is_cell


def _is_next_row(row: list[Block], above: list[list[Block]]) -> bool:
    first, last = row[0], above[-1]
    if first.page != last[0].page or first.area_id != last[0].area_id or first.opens_entry:
        return False
    em = first.lines[0].size
    gap = min(block.box[1] for block in row) - max(block.box[3] for block in last)
    if not -em < gap < 2.5 * em or not above[0][0].box[0] - 3 * em < first.box[0] < above[0][-1].box[2]:
        return False
    # A row of one block is the end of a long cell, or a row whose number stands close to its text.
    return len(row) > 1 or first.box[0] > above[0][0].box[2] or bool(_roll(first))


def _aligned(rows: list[list[Block]]) -> list[Row]:
    """The rows' cells in the columns of the fullest row. A lone cell to the right carries on the row above."""
    columns = [block.box for block in max(rows, key=len)]
    table: list[Row] = []
    for row in rows:
        cells: Row = [[] for _ in columns]
        for place, block in enumerate(row):
            overlaps = [min(block.box[2], box[2]) - max(block.box[0], box[0]) for box in columns]
            column = 0 if _roll(block) and len(row) == 1 else overlaps.index(max(overlaps))
            cells[place if len(row) == len(columns) else column] += block.lines
        if table and not cells[0] and (len(row) == 1 or row[0].lines[0].text[0].islower()):
            table[-1] = [above + own for above, own in zip(table[-1], cells, strict=True)]
        else:
            table.append(cells)
    return _with_roll_column(table)


def _with_roll_column(table: list[Row]) -> list[Row]:
    """Give the numbers a column of their own, where they were read as one line with the next cell."""
    splits = [_split_roll(row[0]) for row in table]
    joined = [split for split in splits if split[0] and split[1]]
    if any(split[0] and not split[1] for split in splits):  # only some stand close to their text
        return [
            [roll, rest, *row[2:]] if roll and rest and not row[1] else row
            for (roll, rest), row in zip(splits, table, strict=True)
        ]
    is_counting = all(a < b for a, b in pairwise(filter(None, (roll_of(split[0][0].text) for split in joined))))
    if is_counting and len(joined) >= max(len(table) - 1, _FEWEST_ROLLS):
        return [[*split, *row[1:]] for split, row in zip(splits, table, strict=True)]
    return table


def _split_roll(cell: list[Line]) -> Row:
    """The roll or the die that opens a cell, and the rest. The first is empty if there is none."""
    if cell and (found := _ROLL.match(cell[0].text) or _DIE_HEAD.match(cell[0].text)):
        roll = part_of(cell[0], 0, found.end())
        return [[roll], [line for line in (part_of(cell[0], found.end()), *cell[1:]) if line.text]]
    return [[], cell]


def roll_of(text: str) -> tuple[int, int] | None:
    """The lowest and highest roll that a text opens with."""
    found = _ROLL.match(text)
    return (int(found["low"]), int(found["high"] or found["low"]) or 100) if found else None


def _roll(block: Block) -> tuple[int, int] | None:
    return None if block.opens_entry or block.rows or block.kind == "label" else roll_of(block.lines[0].text)


def _with_dice_lists(blocks: list[Block]) -> Iterator[Block]:
    place = 0
    while place < len(blocks):
        head = [blocks[place]] if _is_head_at(blocks, place) else []
        place += len(head)
        items = _numbered_items(blocks, place) if _roll(blocks[place]) else []
        if len(items) < 2:
            yield blocks[place]
            place += 1
            continue
        lead_in = " ".join(line.text for block in blocks[max(place - 2, 0) : place] for line in block.lines[-2:])
        if head or _is_rolled_on(items, lead_in):
            rows = [_split_roll([line for block in item for line in block.lines]) for item in (head, *items) if item]
            yield _table([block for item in (head, *items) for block in item], rows)
        else:
            for first, *rest in items:
                first.kind = "list_item" if first.kind == "prose" else first.kind
                yield from (first, *rest)
        place += sum(map(len, items))


def is_dice_head(text: str, below: str) -> bool:
    """Whether a line heads the rolls below it, as "d6 Rumour" does."""
    return len(text) < _LONGEST_HEAD and bool(_DIE_HEAD.match(text)) and (roll_of(below) or (0,))[0] in (1, 2)


def _is_head_at(blocks: list[Block], place: int) -> bool:
    block = blocks[place]
    if len(block.lines) > 1 or place + 1 == len(blocks) or not block.is_body or block.is_run_on:
        return False
    is_head = is_dice_head(block.lines[0].text, blocks[place + 1].lines[0].text) and bool(_roll(blocks[place + 1]))
    return is_head and block.area_id == blocks[place + 1].area_id and len(_numbered_items(blocks, place + 1)) > 1


def _numbered_items(blocks: list[Block], start: int) -> list[list[Block]]:
    """The blocks that count on from this one, each with any that carry it on."""
    items, (_, last) = [[blocks[start]]], _roll(blocks[start]) or (0, 0)
    for place in range(start + 1, len(blocks)):
        block, above = blocks[place], items[-1]
        if block.area_id != above[0].area_id or not block.is_body or block.rows:
            break
        if (roll := _roll(block)) and roll[0] == last + 1 and _has_dot(block) == _has_dot(above[0]):
            items.append([block])
            last = roll[1]
        elif len(above) < _FEWEST_ROLLS and (block.kind != "heading" or len(above[0].lines[0].text) < 8):
            above.append(block)
        else:
            break
    # What follows the last item is its own only if it is indented under it, or finishes its sentence.
    first, *rest = items[-1]
    is_own = bool(rest) and (rest[0].lines[0].text[0].islower() or _is_indented_under(rest[0], first))
    return [*items[:-1], [first, *rest[: int(is_own)]]]


def _has_dot(item: Block) -> bool:
    """Whether a dot follows its number. "2 orcs" is not the item after "1. Gate"."""
    return item.lines[0].text.partition(" ")[0].endswith(".")


def _is_indented_under(block: Block, item: Block) -> bool:
    em = block.lines[0].size
    return em / 2 < block.box[0] - item.box[0] < 6 * em and block.box[1] - item.box[3] < em / 3


def _is_rolled_on(items: list[list[Block]], lead_in: str) -> bool:
    rolls = [roll for item in items if (roll := _roll(item[0]))]
    if all(item[0].kind == "heading" for item in items) and len(items[0]) > 1:
        return False  # numbered sections
    has_ranges = any(low != high for low, high in rolls)
    is_die_sized = rolls[0][0] <= 2 and rolls[-1][1] in DIE_FACES
    is_die_sized &= sum(len(block.lines) for item in items for block in item) <= _MOST_LINES_OF_A_ROW * len(items)
    return has_ranges or (len(items) >= _FEWEST_ROLLS and (is_die_sized or bool(DIE.search(lead_in))))


def _table(blocks: list[Block], rows: list[Row]) -> Block:
    first, *others = blocks
    for block in others:
        first.absorb(block)
    first.kind, first.rows = "table", rows
    return first
