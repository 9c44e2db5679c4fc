"""Tells the text that is set apart for the players, by its box, its shade or its type."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.list_signs import DIE
from lorelake_core.books.passages.markdown import emphasis_of
from lorelake_core.books.passages.model import Block

# A die, or a figure such as "DC 15" or "4 hp", is for the referee.
_MECHANICS = re.compile(rf"{DIE.pattern}|\b[A-Z]{{2,3}} ?\d|\d ?(?:[Hh][Pp]|XP|HD)\b|\(\d+\)|[+]\d")
_SENTENCE_ENDS = tuple('.!?…"”»“')
_ITALIC_SHARE = 0.9
_FEWEST_WORDS = 5
_FEWEST_OPENED_ENTRIES = 3


def mark_read_aloud(book: BookLines, blocks: list[Block]) -> None:
    opening_settings = _opening_settings(book, blocks)
    for before, block in pairwise(blocks):
        if block.kind != "prose" or block.is_run_on:
            continue
        lead_in = before.lines[-1].text
        is_set_apart = _is_italic(book, block) or (block.area_id and _setting(block) in opening_settings)
        is_led_into = lead_in[-1] == ":" or (before.kind == "read_aloud" and _setting(before) == _setting(block))
        if is_set_apart or (lead_in[-1] == ":" and "aloud" in book.meanings(lead_in)):
            block.kind = "read_aloud" if _is_told([block], is_led_into) else block.kind
    for frame in _read_aloud_frames(blocks):
        for block in frame:
            block.kind = "heading" if block.kind == "heading" else "read_aloud"


def _is_told(blocks: list[Block], is_led_into: bool = False) -> bool:
    """Whether the blocks are sentences that could be spoken to the players."""
    text = " ".join([line.text for block in blocks for line in block.lines])
    is_sentence = text.count(" ") >= _FEWEST_WORDS - 1 and text.endswith(_SENTENCE_ENDS)
    return (is_sentence or (is_led_into and " " in text and text[-1] != ":")) and not _MECHANICS.search(text)


def _is_italic(book: BookLines, block: Block) -> bool:
    if not (block.lines[0].is_italic and block.lines[-1].is_italic):
        return False
    marks = "".join(map(emphasis_of, block.lines))
    is_body = block.lines[0].font == book.body_style(block.page).font
    return marks.count("2") + marks.count("3") >= _ITALIC_SHARE * len(marks) and not is_body


def _setting(block: Block) -> tuple[object, ...] | None:
    """The type of a block that has only one."""
    first, last = block.lines[0], block.lines[-1]
    is_even = first.lead_chars >= len(first.text) and (first.font, first.size) == (last.font, last.size)
    return (first.font, first.size, first.colour) if is_even else None


def _opening_settings(book: BookLines, blocks: list[Block]) -> set[object]:
    """The types that several entries open with, before they go on in another."""
    openings: Counter[object] = Counter()
    for heading, block, after in zip(blocks, blocks[1:], blocks[2:], strict=False):
        if heading.opens_entry and block.kind == after.kind == "prose" and not block.is_run_on:
            line, plain = block.lines[0], after.lines[-1]
            is_other = (line.font, line.colour) != (plain.font, plain.colour) and not line.is_bold
            is_body = (line.font, line.colour) == (book.body_style(block.page).font, plain.colour)
            if is_other and not is_body and after.area_id == block.area_id and _is_told([block]):
                openings[_setting(block)] += 1
    return {setting for setting, count in openings.items() if setting and count >= _FEWEST_OPENED_ENTRIES}


def _read_aloud_frames(blocks: list[Block]) -> list[list[Block]]:
    """The boxes that hold only prose. A sidebar has a title or rules, and so do most others in its type."""
    frames: defaultdict[tuple[int, int], list[Block]] = defaultdict(list)
    for block in blocks:
        if block.lines[0].frame and block.kind != "label":
            frames[block.page, block.lines[0].frame].append(block)
    alike = defaultdict(list)
    for frame in frames.values():
        if any(len(block.lines) > 1 and block.kind in ("prose", "read_aloud") for block in frame) or _is_told(frame):
            alike[frame[-1].lines[-1].font, frame[-1].lines[-1].size].append(frame)
    found = []
    for group in alike.values():
        spoken = list(filter(_is_spoken, group))
        found += spoken if 2 * len(spoken) >= len(group) else [one for one in spoken if _opens_entry(one[0], blocks)]
    return found


def _is_spoken(frame: list[Block]) -> bool:
    first = frame[0].lines[0]
    is_all_bold = all(line.bold_chars >= len(line.text) for block in frame for line in block.lines)
    is_titled = frame[0].kind == "heading" or frame[0].is_run_on or (first.bold_chars > 2 and not is_all_bold)
    has_section = any(block.kind == "heading" and block.lines[0].size > first.size + 0.5 for block in frame)
    is_text = not has_section and not any(block.rows or block.opens_entry for block in frame)
    return is_text and not is_titled and not any(_MECHANICS.search(line.text) for one in frame for line in one.lines)


def _opens_entry(block: Block, blocks: list[Block]) -> bool:
    return block.area_id is not None and blocks[blocks.index(block) - 1].opens_entry
