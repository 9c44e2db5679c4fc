"""Pairs each name that is printed sideways with the text that it stands beside."""

from collections import Counter

from lorelake_core.books.documents.model import PROSE_LINE_CHARS
from lorelake_core.books.documents.paragraphs import Paragraph
from lorelake_core.books.documents.styles import is_bold_span

LONGEST_NAME = 40
NEAR_EM, FAR_EM = 2.0, 12.0  # a picture may stand between a name and its text


def side_names(paragraphs: list[Paragraph]) -> dict[Paragraph, Paragraph]:
    """Map each sideways name to the paragraph that it should be read before."""
    names = [paragraph for paragraph in paragraphs if not paragraph.lines[0].is_level and _is_name(paragraph)]
    if not names:
        return {}
    texts = [text for text in paragraphs if text.lines[0].is_level and _is_prose(text)]
    pairs = {name: text for name in names if (text := _text_beside(name, texts))}
    # One label far from a text is a label on a map. Several, each with a text of its own, are a layout.
    styles = Counter(style for style, _ in {(_style(name), text) for name, text in pairs.items()})
    return {
        name: text
        for name, text in pairs.items()
        if _gap(name, text) < NEAR_EM * name.lines[0].size or styles[_style(name)] > 2
    }


def _is_name(paragraph: Paragraph) -> bool:
    [line] = paragraph.lines
    is_upended = line.x1 - line.x0 < min(2 * line.size, line.y1 - line.y0)
    return is_upended and len(line.text) <= LONGEST_NAME and any(map(str.isalpha, line.text))


def _is_prose(paragraph: Paragraph) -> bool:
    return sum(len(line.text) for line in paragraph.lines) > PROSE_LINE_CHARS


def _style(name: Paragraph) -> tuple[str, int]:
    return name.lines[0].spans[0]["font"], round(name.lines[0].size)


def _gap(name: Paragraph, text: Paragraph) -> float:
    return max(text.x0 - name.x1, name.x0 - text.x1)


def _text_beside(name: Paragraph, texts: list[Paragraph]) -> Paragraph | None:
    line = name.lines[0]
    beside = [
        text
        for text in texts
        if text.y0 < name.y1 and name.y0 < text.y1 and -line.size / 2 < _gap(name, text) < FAR_EM * line.size
    ]
    if not beside:
        return None
    nearest = min(beside, key=lambda text: _gap(name, text))
    # A box may hold several paragraphs.
    first = min((text for text in beside if text.x0 < nearest.x1 and nearest.x0 < text.x1), key=lambda text: text.y0)
    # A credit up the side of a picture is smaller or plainer than a name.
    stands_out = line.size > first.lines[0].size + 0.5 or (
        line.size >= first.lines[0].size and is_bold_span(line.spans[0])
    )
    return first if stands_out else None
