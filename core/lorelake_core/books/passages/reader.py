"""Cuts a book into passages, and gives each area its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from lorelake_core.books.documents.model import PROSE_LINE_CHARS, SENTENCE_ENDS
from lorelake_core.books.documents.prose import Prose
from lorelake_core.books.layout.entries import Entry
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.section_titles import is_credit
from lorelake_core.books.passages.blocks import BULLET, cut_blocks, is_under
from lorelake_core.books.passages.markdown import write_paragraph
from lorelake_core.books.passages.model import Block, Passage
from lorelake_core.books.passages.read_aloud import mark_read_aloud
from lorelake_core.books.passages.tables import cell_text, with_tables

_PICTURE_SHARE = 0.05
_MOST_CAPTION_WORDS = 6
_LONGEST_CREDIT_LINES = 2  # inside an entry; a longer paragraph with a link is its text


def read_passages(book: BookLines, entries: Mapping[str, Entry], stat_blocks: Sequence[range] = ()) -> list[Passage]:
    """Every body line of the book in exactly one passage. `stat_blocks` are ranges of its lines."""
    blocks = with_tables(cut_blocks(book, entries, stat_blocks))
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.kind == "stat_block":
            block.rows = [[list(block.lines)]]
        elif block.is_body and block.kind != "table" and BULLET.match(block.lines[0].text):
            block.kind = "list_item"
        elif block.kind == "prose" and (_is_ornament(block) or _is_caption(book, block, before, after)):
            block.kind = "label"
        if block.area_id and (block.kind == "label" or _is_credit(block)):
            block.area_id = None
    blocks = _joined(blocks, {lines.start for lines in stat_blocks if lines})
    mark_read_aloud(book, blocks)
    prose = Prose(book.document)
    return [_passage(prose, block, section) for block, section in zip(blocks, _sections(blocks), strict=True)]


def entry_texts(passages: Iterable[Passage], entries: Mapping[str, Entry]) -> dict[str, str]:
    """Each area's passages as one text, one to a line. Areas that share an entry share its text."""
    parts: dict[str, list[str]] = defaultdict(list)
    for passage in passages:
        if passage.area_id:
            parts[passage.area_id] += [" " if passage.is_run_on else "\n", passage.text]
    texts = {area_id: "".join(own[1:]) for area_id, own in parts.items()}
    shared = {entry.start: texts[area_id] for area_id, entry in reversed(list(entries.items())) if area_id in texts}
    return {area_id: shared.get(entry.start, "") for area_id, entry in entries.items()} | texts


def _is_ornament(block: Block) -> bool:
    return len(block.lines) == 1 == len(block.lines[0].text) and not block.lines[0].text.isalnum()


def _is_caption(book: BookLines, block: Block, before: Block | None, after: Block | None) -> bool:
    """Whether a few words stand apart from all text, on a page with a picture."""
    if len(block.lines) > 2 or block.is_run_on or book.document.pages[block.page - 1].picture_share < _PICTURE_SHARE:
        return False
    text = " ".join([line.text for line in block.lines])
    is_apart = not (before and is_under(block, before)) and not (after and is_under(after, block))
    is_phrase = text.count(" ") < _MOST_CAPTION_WORDS and text[0].isupper() and not text.endswith(SENTENCE_ENDS)
    return is_apart and is_phrase and not (before and before.opens_entry)


def _is_credit(block: Block) -> bool:
    is_short = len(block.lines) <= _LONGEST_CREDIT_LINES and not block.is_run_on and not block.opens_entry
    return is_short and is_credit([line.text for line in block.lines])


def _joined(blocks: list[Block], stat_block_starts: set[int]) -> list[Block]:
    """Join what a column, a page or a picture has parted, the paragraphs of a stat block, and a page's labels."""
    joined: list[Block] = []
    last: Block | None = None  # labels aside
    for block in blocks:
        if block.kind == "label":
            if joined and (joined[-1].kind, joined[-1].page) == ("label", block.page):
                joined[-1].absorb(block)
                continue
        elif last and block.area_id == last.area_id and block.is_body and _carries_on(block, last, stat_block_starts):
            last.absorb(block)
            continue
        else:
            last = block
        joined.append(block)
    return joined


def _carries_on(block: Block, before: Block, stat_block_starts: set[int]) -> bool:
    if block.kind == "stat_block":
        return before.kind == "stat_block" and stat_block_starts.isdisjoint(block.places)
    if block.kind != "prose" or before.kind not in ("prose", "list_item") or block.is_run_on:
        return False
    above, line = before.lines[-1], block.lines[0]
    if bool(above.frame) != bool(line.frame):
        return False
    is_close_under = block.page == before.page and -line.size < (space := line.y0 - above.y1) < line.size
    if (
        before.kind == "list_item"
        and is_close_under
        and space < line.size / 4
        and before.box[0] + line.size / 2 < line.x0 < above.x1
    ):
        return True
    is_next = is_close_under or block.page != before.page or line.y0 < above.y0
    is_broken = len(above.text) > PROSE_LINE_CHARS and (above.text[-1].islower() or above.text[-1] in ",-")
    is_set_alike = (above.font, above.size) == (line.font, line.size) and above.x1 > before.box[2] - 4 * above.size
    is_mid_sentence = line.text[0].islower() and not above.text.endswith(SENTENCE_ENDS[:3])
    return is_mid_sentence or (is_next and is_broken and is_set_alike)


def _sections(blocks: list[Block]) -> Iterator[list[Block]]:
    """The headings above each block. One stands over another if it is larger, or is an area's, or is in capitals."""

    def rank(heading: Block) -> tuple[int, bool, bool]:
        return round(heading.lines[0].size), heading.opens_entry, heading.lines[0].text.isupper()

    above: list[Block] = []
    for block in blocks:
        if block.area_id or block.kind == "heading":
            while above and above[-1].area_id not in (None, block.area_id):
                above = above[:-1]
        if block.kind == "heading":
            while above and rank(above[-1]) <= rank(block) and not (above[-1].opens_entry and block.is_body):
                above = above[:-1]
        yield above if block.area_id else [heading for heading in above if not heading.area_id]
        if block.kind == "heading":
            above = [*above, block]


def _passage(prose: Prose, block: Block, headings: list[Block]) -> Passage:
    cells = None
    if block.rows:
        rows = [[write_paragraph(prose, cell) for cell in row] for row in block.rows]
        text = "\n".join(" ".join(text for text, _ in row if text) for row in rows)
        markdown = "\n".join(" | ".join(marked for _, marked in row) for row in rows)
        cells = [[cell_text(text) for text, _ in row] for row in rows] if block.kind == "table" else None
    else:
        text, markdown = write_paragraph(prose, block.lines)
    x0, y0, x1, y1 = block.box
    box = round(x0, 1), round(y0, 1), round(x1, 1), round(y1, 1)
    section = tuple([" ".join([line.text for line in heading.lines]) for heading in headings])
    lines = [at + 1 for at in block.places]
    return Passage(block.page, box, block.area_id, section, block.kind, text, markdown, cells, lines, block.is_run_on)
