"""Corrections of a book's text: which area a passage is in, what kind it is, and an area's own words."""

from bisect import bisect_right
from itertools import accumulate

from lorelake_core.books.corrections.draft import Area, Draft, PassageEdit
from lorelake_core.books.corrections.finding import find_area
from lorelake_core.books.documents.prose import Prose
from lorelake_core.books.passages.markdown import escaped
from lorelake_core.books.passages.model import Passage
from lorelake_core.corrections.model import Correction, PassageRef, StaleError
from lorelake_core.text.folding import fold_phrase


def edit_passage(draft: Draft, ref: PassageRef, correction: Correction) -> None:
    at = _line_holding(draft, ref)
    area = find_area(draft, correction.area) if correction.area else None
    if area:
        area.pages = tuple(sorted({*area.pages, max(draft.book.page_of[at], area.page or 1)}))
    draft.passage_edits.append(PassageEdit(at, ref.words, correction.kind, area))


def _line_holding(draft: Draft, ref: PassageRef) -> int:
    """The line on which the words end. Raises StaleError unless they are printed exactly once."""
    book = draft.book
    lines = book.lines_on(ref.page) if ref.page else range(len(book.lines))
    if ref.page not in draft.letters:  # without spaces, so that words broken over two lines are found
        texts = Prose(book.document).joinable([book.lines[at].text for at in lines])
        draft.letters[ref.page] = [_letters(text) for text in texts]
    parts = draft.letters[ref.page]
    text, words = "".join(parts), _letters(ref.words)
    where = f"on page {ref.page}" if ref.page else "in the book"
    if not words or words not in text:
        raise StaleError(f'"{ref.words}" is not printed {where}. Give some words that stand together in the passage.')
    if (count := text.count(words)) > 1:
        remedy = "Give more words" + ("." if ref.page else ", or --page.")
        raise StaleError(f'"{ref.words}" is printed {count} times {where}. {remedy}')
    return lines[bisect_right(list(accumulate(map(len, parts))), text.index(words) + len(words) - 1)]


def _letters(text: str) -> str:
    return fold_phrase(text).replace(" ", "")


def corrected_passages(draft: Draft, passages: list[Passage]) -> list[Passage]:
    """The passages of the corrected index, with the corrections of text made."""
    ids = {area: str(place) for area, place in draft.places().items()}
    passages = list(passages)
    holders = {line - 1: place for place, passage in enumerate(passages) for line in passage.lines}
    # A passage that is given to an area is read after that area's own.
    order = {place: (place, 0) for place in range(len(passages))}
    last_places = {passage.area_id: place for place, passage in enumerate(passages)}
    for at, words, kind, area in draft.passage_edits:
        place = holders[at]
        while _letters(words) not in _letters(passages[place].text) and _runs_on(passages, place + 1):
            place += 1
        passage = passages[place]
        if kind:
            cells = passage.cells or [[row] for row in passage.text.splitlines()]
            passages[place] = passage._replace(kind=kind, cells=cells if kind == "table" else None)
        else:
            area_id = ids.get(area) if area else None
            passages[place] = passage._replace(area_id=area_id, is_run_on=False)
            order[place] = (last_places.get(area_id, place), place) if area_id else (place, 0)
    passages = [passages[place] for place in sorted(order, key=order.__getitem__)]
    for area, area_id in ids.items():
        if area.text is not None:
            passages = _with_text(passages, area, area_id)
    return passages


def _runs_on(passages: list[Passage], place: int) -> bool:
    return place < len(passages) and passages[place].is_run_on


def _with_text(passages: list[Passage], area: Area, area_id: str) -> list[Passage]:
    """Put the user's words after the area's heading. What was printed stays in the book, in no area."""
    own = [place for place, passage in enumerate(passages) if passage.area_id == area_id]
    page = area.page or 1
    heading = passages[own[0]] if own and passages[own[0]].kind == "heading" else None
    after = own[0] + bool(heading) if own else sum(passage.page <= page for passage in passages)
    for place in own[bool(heading) :]:
        passages[place] = passages[place]._replace(area_id=None)
    section = (*heading.section, heading.text) if heading else ()
    paragraphs = filter(None, map(str.strip, (area.text or "").splitlines()))
    written = [Passage(page, None, area_id, section, "prose", text, escaped(text), None, []) for text in paragraphs]
    return [*passages[:after], *written, *passages[after:]]
