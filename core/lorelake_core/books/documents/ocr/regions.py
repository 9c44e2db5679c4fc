"""Reads again what an engine's own layout analysis lost: blocks of text among art, and keys that hang alone."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from lorelake_core.books.documents.ocr.blocks import KEY_GAP, Block, Boxes, find_blocks
from lorelake_core.books.documents.ocr.ink import Grey, Mask, on_white, without_badges
from lorelake_core.books.documents.ocr.words import Reading, Word

Lines = list[list[Word]]

LETTER_HEIGHT_PX = 30  # blocks are scaled to this
MOST_ENLARGED = 3.0
SPACE_PX = 40
TALLEST_SHEET_PX = 12_000
MOST_SHEETS = 3  # a full page needs two, and a grainy picture gives scraps for a dozen
LEGIBLE, SURE = 0.6, 0.75  # a word's confidence
FEWEST_PROSE_LETTERS = 12
MOST_ART = 0.5  # of the ink. With more, the engine runs lines together through the art
MOST_LETTERS_MISSED, MOST_OPENERS_MISSED = 0.03, 0.025
SAME_PLACE = 0.9  # of two words' joint width is shared


class _Cutting(NamedTuple):
    block: Block
    picture: Image.Image
    top: int  # on its sheet


def read_by_blocks(picture: Image.Image, first: Reading, read_column: Callable[[Image.Image], Lines]) -> Reading:
    """Improve on the `first` reading of an upright page. `read_column` reads a picture of one column of text."""
    grey = np.asarray(picture)
    flat, ink = on_white(without_badges(grey))
    blocks = find_blocks(ink)
    if _is_complete(first.lines, blocks, ink):
        return first
    lines: Lines = []
    longest_first = sorted(blocks, key=lambda block: -len(block.letters))
    for sheet in islice(_sheets(longest_first, flat), MOST_SHEETS):
        lines += _read_sheet(sheet, read_column)
    rivals = [word for line in first.lines for word in line]
    lines = [[_surer(word, rivals) for word in line] for line in lines]
    lines = [line for line in lines if _is_legible(line)]
    return Reading(lines + _passed_over(first.lines, lines), first.turn, False, Image.fromarray(flat))


def with_hanging_keys(
    picture: Image.Image, lines: Lines, read_word: Callable[[Image.Image], tuple[str, float]]
) -> Lines:
    """The lines, with the keys that hang before them and were passed over. `read_word` also gives its confidence."""
    flat, ink = on_white(np.asarray(picture))
    is_read = _covered(lines, ink, 0)
    lines = [list(line) for line in lines]
    for block in find_blocks(ink):
        for x0, y0, x1, y1 in block.openers.tolist():
            middle, margin = (y0 + y1) // 2, (y1 - y0) // 3
            reach = x1 + KEY_GAP * block.letter_height
            beside = [line for line in lines if line[0].y0 < middle < line[0].y1 and x1 <= line[0].x0 < reach]
            if beside and not is_read[middle, (x0 + x1) // 2]:
                end = beside[0][0].x0
                text, confidence = read_word(
                    Image.fromarray(flat[max(y0 - margin, 0) : y1 + margin, max(x0 - margin, 0) : end])
                )
                if confidence > SURE and text[:1].isalnum():
                    beside[0].insert(0, Word(text, x0, y0, end, y1, confidence))
    return lines


def _covered(lines: Lines, page: Mask, lowest_confidence: float) -> Mask:
    is_read = np.zeros_like(page)
    for word in (word for line in lines for word in line if word.confidence > lowest_confidence):
        is_read[word.y0 : word.y1, word.x0 : word.x1] = True
    return is_read


def _is_complete(lines: Lines, blocks: list[Block], ink: Mask) -> bool:
    """Whether a reading covers nearly all the page's prose, above all the starts of rows, where keys are."""
    prose = [block for block in blocks if len(block.letters) >= FEWEST_PROSE_LETTERS]
    if not prose:
        return True
    is_read = _covered(lines, ink, LEGIBLE)

    def missed(boxes: list[Boxes]) -> float:
        x0, y0, x1, y1 = np.concatenate(boxes).T
        return float(1 - is_read[(y0 + y1) // 2, (x0 + x1) // 2].mean())

    return bool(
        np.count_nonzero(ink & ~is_read) < MOST_ART * np.count_nonzero(ink)
        and missed([block.letters for block in prose]) < MOST_LETTERS_MISSED
        and missed([block.openers for block in prose]) < MOST_OPENERS_MISSED
    )


def _sheets(blocks: list[Block], flat: Grey) -> Iterator[list[_Cutting]]:
    """Cut the blocks out and set them one under another at one size, so that one call of the engine reads many."""
    sheet: list[_Cutting] = []
    top = SPACE_PX
    for block in blocks:
        height, width = block.mask.shape
        grey = np.where(block.mask, flat[block.top : block.top + height, block.left : block.left + width], 255)
        zoom = min(LETTER_HEIGHT_PX / block.letter_height, MOST_ENLARGED)
        size = (max(round(width * zoom), 1), max(round(height * zoom), 1))
        if sheet and top + size[1] > TALLEST_SHEET_PX:
            yield sheet
            sheet, top = [], SPACE_PX
        sheet.append(_Cutting(block, Image.fromarray(grey).resize(size, Image.Resampling.BICUBIC), top))
        top += size[1] + SPACE_PX
    if sheet:
        yield sheet


def _read_sheet(sheet: list[_Cutting], read_column: Callable[[Image.Image], Lines]) -> Lines:
    width = max(cutting.picture.width for cutting in sheet) + 2 * SPACE_PX
    column = Image.new("L", (width, sheet[-1].top + sheet[-1].picture.height + SPACE_PX), 255)
    for cutting in sheet:
        column.paste(cutting.picture, (SPACE_PX, cutting.top))
    lines = []
    for line in read_column(column):
        middle = (line[0].y0 + line[0].y1 + SPACE_PX) / 2
        cutting = next((cutting for cutting in reversed(sheet) if cutting.top <= middle), sheet[0])
        lines.append([_on_page(word, cutting) for word in line])
    return lines


def _on_page(word: Word, cutting: _Cutting) -> Word:
    block, zoom = cutting.block, cutting.picture.width / cutting.block.mask.shape[1]
    x0, x1 = (max(block.left + round((x - SPACE_PX) / zoom), 0) for x in (word.x0, word.x1))
    y0, y1 = (max(block.top + round((y - cutting.top) / zoom), 0) for y in (word.y0, word.y1))
    return Word(word.text, x0, y0, x1, y1, word.confidence)


def _surer(word: Word, rivals: list[Word]) -> Word:
    """The word, in the spelling of the other reading if that was surer of the same stretch of print."""
    for rival in rivals:
        if rival.confidence > word.confidence and word.y0 < (rival.y0 + rival.y1) / 2 < word.y1:
            shared = min(word.x1, rival.x1) - max(word.x0, rival.x0)
            is_as_long = abs(len(word.text) - len(rival.text)) < len(word.text) / 3
            if (
                is_as_long
                and any(map(str.isalnum, rival.text))
                and shared > SAME_PLACE * (max(word.x1, rival.x1) - min(word.x0, rival.x0))
            ):
                return word._replace(text=rival.text, confidence=rival.confidence)
    return word


def _is_legible(line: list[Word]) -> bool:
    """Whether a line is print and not chance letters in art. The shorter it is, the surer it must be."""
    letters = [sum(map(str.isalnum, word.text)) for word in line]
    sure = sum(count * word.confidence for count, word in zip(letters, line, strict=True))
    return sure > 0.3 * sum(letters) + 1.8 or (line[0].text[0].isdigit() and line[0].confidence > SURE)


def _passed_over(first: Lines, lines: Lines) -> Lines:
    """What the first reading was sure of where the second found nothing."""
    boxes = np.array([word[1:5] for line in lines for word in line]).reshape(-1, 4)

    def is_new(word: Word) -> bool:
        middle = (word.y0 + word.y1) / 2
        return not (
            (boxes[:, 0] < word.x1) & (word.x0 < boxes[:, 2]) & (boxes[:, 1] < middle) & (middle < boxes[:, 3])
        ).any()

    rests = [[word for word in line if word.confidence > SURE and is_new(word)] for line in first]
    return [rest for rest in rests if rest and _is_legible(rest)]
