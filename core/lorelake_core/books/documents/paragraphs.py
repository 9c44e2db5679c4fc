"""Gathers lines into paragraphs, the units that reading order moves about."""

from dataclasses import dataclass
from itertools import pairwise

from lorelake_core.books.documents.baselines import is_marker, on_one_baseline
from lorelake_core.books.documents.fragments import Fragment
from lorelake_core.books.documents.model import PROSE_LINE_CHARS, SENTENCE_ENDS
from lorelake_core.books.documents.styles import is_bold_span

# Pitch is the distance from one baseline to the next, in ems.
TIGHTEST_PITCH, LOOSEST_PITCH, DEFAULT_PITCH = 0.7, 2.1, 1.3
PARAGRAPH_SPACE_EM = 0.17  # more than this on top of the usual pitch is space between paragraphs
SIZE_CHANGE = 0.12
# Font boxes overlap from line to line, so gaps are sought between the bands that the letters really fill.
LETTER_HEIGHT_EM = 0.65


@dataclass(slots=True, eq=False)
class Paragraph:
    lines: list[Fragment]
    drawn: int  # its place in the order of drawing
    x0: float
    y0: float
    x1: float
    y1: float


def is_drawn_across_columns(lines: list[Fragment]) -> bool:
    """Whether the page is drawn row by row across its columns, so that the order of drawing tells nothing."""
    crossings = sum(
        abs(left.baseline - right.baseline) < left.size and right.x0 > left.x1
        for left, right in pairwise(lines)
        if len(left.text) >= PROSE_LINE_CHARS and len(right.text) >= PROSE_LINE_CHARS
    )
    return crossings >= 3 and crossings > len(lines) / 4


def stack_lines(lines: list[Fragment]) -> list[Fragment]:
    """Reorder lines by position alone, so that each is followed by the one directly under it."""
    stacks: list[list[Fragment]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        above = [stack for stack in stacks if _is_under(line, stack[-1], LOOSEST_PITCH)]
        if len(above) == 1:
            above[0].append(line)
        else:
            stacks.append([line])
    return [line for stack in stacks for line in stack]


def gather_paragraphs(lines: list[Fragment]) -> list[Paragraph]:
    widest_pitch = _usual_pitch(lines) + PARAGRAPH_SPACE_EM
    paragraphs: list[Paragraph] = []
    for line in lines:
        if paragraphs and _continues(paragraph := paragraphs[-1], line, widest_pitch):
            paragraph.lines.append(line)
            paragraph.y1 = line.baseline
            if line.x0 < paragraph.x0:
                paragraph.x0 = line.x0
            if line.x1 > paragraph.x1:
                paragraph.x1 = line.x1
        elif line.is_level:
            top = line.baseline - LETTER_HEIGHT_EM * line.size
            paragraphs.append(Paragraph([line], len(paragraphs), line.x0, top, line.x1, line.baseline))
        else:
            paragraphs.append(Paragraph([line], len(paragraphs), line.x0, line.y0, line.x1, line.y1))
    return paragraphs


def _usual_pitch(lines: list[Fragment]) -> float:
    pitches = sorted(
        pitch
        for above, line in pairwise(lines)
        if len(above.text) >= PROSE_LINE_CHARS
        and TIGHTEST_PITCH < (pitch := (line.baseline - above.baseline) / line.size) < LOOSEST_PITCH
        and not above.text.endswith(SENTENCE_ENDS)
    )
    return pitches[len(pitches) // 2] if pitches else DEFAULT_PITCH


def _is_under(line: Fragment, above: Fragment, widest_pitch: float) -> bool:
    pitch = (line.baseline - above.baseline) / line.size
    overlaps = line.x0 < above.x1 and above.x0 < line.x1
    return TIGHTEST_PITCH < pitch < widest_pitch and overlaps and line.is_level and above.is_level


def _continues(paragraph: Paragraph, line: Fragment, widest_pitch: float) -> bool:
    above = paragraph.lines[-1]
    first_word = line.text.partition(" ")[0]
    is_mid_sentence = first_word[0].islower() and first_word[-1] != ")"
    if not _is_under(line, above, LOOSEST_PITCH if is_mid_sentence else widest_pitch):
        return _is_next_cell(paragraph, line)
    if abs(line.size - above.size) > SIZE_CHANGE * line.size:
        return False
    return is_mid_sentence or not _starts_afresh(paragraph, line, first_word)


def _starts_afresh(paragraph: Paragraph, line: Fragment, first_word: str) -> bool:
    """Whether a line opens a paragraph although there is no extra space above it."""
    above = paragraph.lines[-1]
    # A line that had room for the next word was ended on purpose.
    word_width = (line.x1 - line.x0) * (len(first_word) + 2) / len(line.text)
    had_room = above.x1 + word_width < max(paragraph.x1, line.x1)
    if _is_list_marker(first_word):
        is_in_list = (
            _is_list_marker(paragraph.lines[0].text.partition(" ")[0]) and line.x0 < paragraph.lines[0].x0 + line.size
        )
        if had_room or is_in_list or above.text.endswith(SENTENCE_ENDS):
            return True
    if above.text.endswith(SENTENCE_ENDS):
        return had_room or (len(paragraph.lines) > 1 and abs(line.x0 - above.x0) > line.size / 2)
    opening, ending = line.spans[0], above.spans[-1]
    return had_room and (opening["font"] != ending["font"] or is_bold_span(opening) != is_bold_span(ending))


def _is_list_marker(word: str) -> bool:
    return not word.isalnum() and is_marker(word)


def _is_next_cell(paragraph: Paragraph, line: Fragment) -> bool:
    """Whether a line is the next cell of a table's row. Rows stay together, so columns are not read downwards."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    is_in_row = on_one_baseline(first, line) and line.x0 > last.x1
    # Further apart, two headings that open neighbouring columns would pass for a row.
    is_near = line.x0 - last.x1 < 8 * line.size and abs(last.size - line.size) < SIZE_CHANGE * line.size
    return is_in_row and is_near and min(len(last.text), len(line.text)) < PROSE_LINE_CHARS
