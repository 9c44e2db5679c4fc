"""Puts paragraphs in reading order by cutting the page along its clear gaps, again and again.

Where the gaps allow two readings, or none, the order in which the PDF draws its text decides:
that is usually the order in which its author wrote it.
"""

from itertools import pairwise
from operator import attrgetter

from lorelake_core.books.documents.baselines import is_marker, opening_number
from lorelake_core.books.documents.paragraphs import Paragraph
from lorelake_core.books.documents.side_names import side_names

Region = list[Paragraph]
Extent = tuple[float, float]

NARROWEST_GUTTER_PT = 1.0
STRAY_SHARE = 0.1  # of a region's paragraphs: notes and captions that are drawn out of turn
LABEL_CHARS = 20
KEY_REACH_EM = 2.0
FEWEST_NUMBERED = 3

_LEFT, _TOP, _DRAWN = attrgetter("x0"), attrgetter("y0"), attrgetter("drawn")


def reading_order(paragraphs: Region, trust_drawing: bool = True) -> Region:
    """The paragraphs as a person reads them. Keys scattered over a map come last, so that they interrupt no text."""
    texts: Region = []
    map_keys: Region = []
    for place, paragraph in enumerate(paragraphs):
        is_key = all(is_marker(line.text) for line in paragraph.lines) and not _is_table_row(paragraph)
        is_loose = is_key and not any(_touches(paragraph, text) for text in paragraphs[place + 1 : place + 2])
        (map_keys if is_loose else texts).append(paragraph)
    ordered = _cut_apart(texts, trust_drawing) + map_keys
    for name, text in side_names(paragraphs).items():
        ordered.remove(name)
        ordered.insert(ordered.index(text), name)
    return ordered


def _is_table_row(paragraph: Paragraph) -> bool:
    return len(paragraph.lines) > 2 and paragraph.lines[0].baseline == paragraph.lines[-1].baseline


def _touches(key: Paragraph, text: Paragraph) -> bool:
    """Whether a key stands just above or beside the start of a text, and so belongs to it."""
    opening = text.lines[0]
    reach = KEY_REACH_EM * opening.size
    is_near = key.y0 - reach < text.y0 < key.y1 + reach and text.x0 - 2 * reach < key.x1 and key.x0 < text.x1
    is_next_cell = opening.baseline == key.lines[0].baseline and key.x1 < text.x0
    return (is_near or is_next_cell) and not is_marker(opening.text)


def _cut_apart(paragraphs: Region, trust_drawing: bool) -> Region:
    ordered: Region = []
    pending = [paragraphs]
    while pending:
        region = pending.pop()
        parts = _cut(region, trust_drawing) if len(region) > 1 else []
        if len(parts) > 1:
            pending += reversed(parts)
        else:
            ordered += sorted(region, key=_DRAWN)
    return ordered


def _cut(region: Region, trust_drawing: bool) -> list[Region]:
    strips = _strips(region)
    if len(strips) == len(region) and _is_one_column(strips):
        return strips
    if trust_drawing and len(rows := _rows_as_drawn(region, strips)) > 1 and not _is_numbered_downwards(region):
        return rows
    if len(columns := _columns(region)) > 1:
        return columns
    if parts := _columns_round_labels(region, strips):
        return parts
    if len(bands := _bands(strips)) > 1:
        return bands
    return _labels_last(region)


def _strips(region: Region) -> list[Region]:
    """Cut at every clear gap that runs right across the region."""
    strips: list[Region] = []
    bottom = float("-inf")
    for paragraph in sorted(region, key=_TOP):
        if paragraph.y0 > bottom:
            strips.append([])
        strips[-1].append(paragraph)
        if paragraph.y1 > bottom:
            bottom = paragraph.y1
    return strips


def _is_one_column(strips: list[Region]) -> bool:
    return all(
        below.drawn == above.drawn + 1 or (below.x0 < above.x1 and above.x0 < below.x1)
        for (above,), (below,) in pairwise(strips)
    )


def _rows_as_drawn(region: Region, strips: list[Region]) -> list[Region]:
    """Cut where the drawing finishes all that is above a gap and returns to the left under it.

    This is what sets a table, headings in the margin, or a new section of columns apart from plain columns.
    """
    drawn = sorted(region, key=_DRAWN)
    rank = {paragraph: place for place, paragraph in enumerate(drawn)}
    rows = [list(strips[0])]
    above = len(strips[0])
    for strip in strips[1:]:
        opener = min(strip, key=_DRAWN)
        place = rank[opener]
        if place and abs(place - above) <= STRAY_SHARE * len(region):
            before = drawn[place - 1]
            if before.y1 < opener.y0 and opener.x1 < before.x0 and before in rows[-1]:
                rows.append([])
        rows[-1] += strip
        above += len(strip)
    return rows


def _is_numbered_downwards(region: Region) -> bool:
    """Whether numbered entries that are drawn out of turn count up when the region is read column by column."""
    numbers = {paragraph: number for paragraph in region if (number := opening_number(paragraph.lines[0].text))}

    def counts_up(paragraphs: Region) -> bool:
        return all(a < b for a, b in pairwise(numbers[paragraph] for paragraph in paragraphs if paragraph in numbers))

    if len(numbers) < FEWEST_NUMBERED or counts_up(sorted(region, key=_DRAWN)):
        return False
    return len(_columns(region)) > 1 and counts_up(_cut_apart(region, trust_drawing=False))


def _columns(region: Region) -> list[Region]:
    """Cut in two at the best gutter, so that a table inside one column is not mistaken for more columns."""
    ordered = sorted(region, key=_LEFT)
    gutters = []
    right, last_drawn = ordered[0].x1, ordered[0].drawn
    for place, paragraph in enumerate(ordered):
        if paragraph.x0 - right > NARROWEST_GUTTER_PT:
            is_as_drawn = last_drawn < min(map(_DRAWN, ordered[place:]))
            gutters.append((is_as_drawn, paragraph.x0 - right, place))
        right, last_drawn = max(right, paragraph.x1), max(last_drawn, paragraph.drawn)
    if not gutters:
        return [region]
    place = max(gutters)[2]
    return [ordered[:place], ordered[place:]]


def _columns_round_labels(region: Region, strips: list[Region]) -> list[Region]:
    """Cut into columns despite map labels in the gutter. Unlike a heading, a label has prose on both sides."""
    labels = []
    for strip in strips:
        if len(strip) > 2 and (texts := [paragraph for paragraph in strip if _is_prose(paragraph)]):
            left, right = min(text.x1 for text in texts), max(text.x0 for text in texts)
            labels += [label for label in strip if left < label.x0 and label.x1 < right and not _is_prose(label)]
    if not labels:
        return []
    columns = _columns([paragraph for paragraph in region if paragraph not in labels])
    if len(columns) == 1:
        return []
    # Only what lies in the gutter is set aside: the rest may be the headings of a middle column.
    left, right = max(text.x1 for text in columns[0]), min(text.x0 for text in columns[1])
    in_gutter = [label for label in labels if label.x0 < right and left < label.x1]
    parts = [
        columns[0] + [label for label in labels if label.x1 <= left],
        columns[1] + [label for label in labels if label.x0 >= right],
    ]
    return [*parts, in_gutter] if in_gutter else parts


def _is_prose(paragraph: Paragraph) -> bool:
    return len(paragraph.lines[0].text) > LABEL_CHARS or len(paragraph.lines) > 2


def _bands(strips: list[Region]) -> list[Region]:
    """Put back together the neighbouring strips that one gutter runs through."""
    bands: list[Region] = []
    covered: list[Extent] = []
    for strip in _with_headings(strips):
        own = _extents(strip)
        together = _merged(covered + own)
        if bands and len(together) > 1:
            bands[-1] += strip
            covered = together
        else:
            bands.append(list(strip))
            covered = _merged(own)
        # Where one column starts higher than its neighbour, its top was cut off before the gutter showed.
        while len(covered) > 1 and len(bands) > 1 and _is_top_of_column(bands[-2], bands[-1], covered):
            bands[-2:] = [bands[-2] + bands[-1]]
            covered = _merged(_extents(bands[-1]))
    return bands


def _with_headings(strips: list[Region]) -> list[Region]:
    """Tie a lone line to the text drawn next below it, or a short heading would join the columns above."""
    tied = strips[:1]
    for above, strip in pairwise(strips):
        if (
            len(above) == len(strip) == len(above[0].lines) == 1 < len(strip[0].lines)
            and strip[0].drawn == above[0].drawn + 1
        ):
            tied[-1] = above + strip
        else:
            tied.append(strip)
    # Two strips tied into one could never be cut again.
    return tied if len(tied) > 1 else strips


def _is_top_of_column(upper: Region, band: Region, covered: list[Extent]) -> bool:
    is_drawn_first = max(map(_DRAWN, upper)) < min(map(_DRAWN, band))
    return not is_drawn_first and len(_merged(covered + _extents(upper))) > 1


def _extents(region: Region) -> list[Extent]:
    return [(paragraph.x0, paragraph.x1) for paragraph in region]


def _merged(extents: list[Extent]) -> list[Extent]:
    merged: list[Extent] = []
    for left, right in sorted(extents):
        if not merged or left - merged[-1][1] > NARROWEST_GUTTER_PT:
            merged.append((left, right))
        elif right > merged[-1][1]:
            merged[-1] = (merged[-1][0], right)
    return merged


def _labels_last(region: Region) -> list[Region]:
    """Split off a map's labels to be read last, since they can block every gap between the texts round them."""
    prose = {paragraph.drawn for paragraph in region if _is_prose(paragraph)}
    # A short line drawn just before prose is its heading.
    texts = [paragraph for paragraph in region if paragraph.drawn in prose or paragraph.drawn + 1 in prose]
    if not texts or len(texts) == len(region):
        return [region]
    return [texts, [paragraph for paragraph in region if paragraph not in texts]]
