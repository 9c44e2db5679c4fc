"""Finds the labels that a page's text layer puts on a map, and the maps that it draws with characters."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Box, Line, Page
from lorelake_core.books.grouping import split_between
from lorelake_core.books.keys.key import parse_key
from lorelake_core.books.keys.printed import is_lone_key
from lorelake_core.books.level_maps.boxes import centre, common, gap, gather, holds, rounded, share_under, size
from lorelake_core.books.level_maps.model import Label

FEWEST_LABELS = 3
FEWEST_DRAWN_LINES = 5
PROSE_WORDS = 4
# In heights of the label: how near a word makes it part of a phrase, and how far a list's text may stand from it.
PHRASE_REACH, LIST_REACH = 1.2, 8
SHORTEST_LIST = 3
MOST_WORDS_SHARE = 0.18

_WORD = re.compile(r"[^\W\d_]{2}")
_PLAIN_WORD = re.compile(r"([a-z])(?!\1)[a-z]")
_LETTERS = re.compile(r"[^\W\d_]{2,}(?!\d)")
_DRAWN = re.compile(r"[\u2500-\u259f].*[\u2500-\u259f]|[#+]-{3}|#{5}|^[^a-z|]*\|[^a-z]*$")
_TOKEN = re.compile(r"(?<![\w'’/+-])\w+(?:[.-]\w+)?(?![\w'’′\"”%/°])")
_DRAWN_TOKEN = re.compile(r"[^\W_]+")


class Word(NamedTuple):
    text: str
    box: Box


def line_box(line: Line) -> Box:
    return line.x0, line.y0, line.x1, line.y1


def prose_boxes(page: Page) -> list[Box]:
    """The boxes of the lines of running text, with the short ones that end their paragraphs."""
    long = [len(line.text.split()) >= PROSE_WORDS and _is_wordy(line.text) for line in page.lines]
    edges = {(line.block, round(line.x0)) for line, is_long in zip(page.lines, long, strict=True) if is_long}
    return [
        line_box(line)
        for line, is_long in zip(page.lines, long, strict=True)
        if (is_long or (line.block, round(line.x0)) in edges) and not _DRAWN.search(line.text)
    ]


def may_have_labels(page: Page) -> bool:
    """A quick test, from the lines alone, of whether a page is worth opening for its text layer."""
    if page.text_origin != "layer":
        return False
    bare = [line for line in page.lines if not _WORD.search(line.text, 0, 12) and line.role == "body"]
    keyed = [line_box(line) for line in bare if _TOKEN.search(line.text) and not _is_wordy(line.text)]
    return (len(keyed) >= FEWEST_LABELS and not is_lined_up(keyed)) or bool(character_maps(bare))


def character_maps(lines: Sequence[Line]) -> list[Box]:
    """The boxes of the blocks of lines that draw walls."""
    drawn = sorted((line for line in lines if _DRAWN.search(line.text)), key=lambda line: line.y0)
    if len(drawn) < FEWEST_DRAWN_LINES:
        return []
    reach = 2.5 * drawn[len(drawn) // 2].size
    fonts = {line.font for line in drawn}
    alike = [line for line in lines if line.font in fonts and (line in drawn or not _is_wordy(line.text))]
    blocks = gather(sorted(alike, key=lambda line: line.y0), line_box, lambda one, other: gap(one, other) < reach)
    return [box for box, members in blocks if sum(line in drawn for line in members) >= FEWEST_DRAWN_LINES]


def drawn_labels(words: Sequence[Sequence[Word]], box: Box) -> list[Label]:
    """The keys among the walls of a map that is drawn with characters."""
    inside = (word for line in words for word in line if holds(box, centre(word.box)))
    return [label for word in inside for label in _keys_in(word, _DRAWN_TOKEN)]


def loose_labels(page: Page, words: Sequence[Sequence[Word]]) -> list[Label]:
    """The keys that stand alone: in no phrase, paragraph, list or running head."""
    phrases = (phrase for line in words for phrase in split_between(line, _are_apart))
    bare = [phrase for phrase in phrases if not any(_is_wordy(word.text) for word in phrase)]
    found = _printed_once(label for phrase in bare for word in phrase for label in _keys_in(word, _TOKEN))
    if not found:
        return []
    wordy = [word.box for line in words for word in line if _is_wordy(word.text)]
    taken = [*prose_boxes(page), *(line_box(line) for line in page.lines if line.role != "body")]
    distances = {label: _distance_to_words(label.box, wordy) for label in found}
    listed = _listed([label for label in found if distances[label] < LIST_REACH])
    return [
        label
        for label in found
        if distances[label] > PHRASE_REACH
        and label not in listed
        and not any(holds(box, centre(label.box)) for box in taken)
    ]


def is_lined_up(boxes: Sequence[Box]) -> bool:
    """Whether most of them share a column with others, as a table's cells and a key's headings do."""
    places = [((0, round(x0)), (1, round((x0 + x1) / 2)), (2, round(x1))) for x0, _, x1, _ in boxes]
    columns = Counter(place for own in places for place in own)
    aligned = sum(max(columns[place] for place in own) >= SHORTEST_LIST for own in places)
    return 4 * aligned > 3 * len(boxes)


def is_full_of_words(page: Page, box: Box) -> bool:
    """Whether words cover more of the box than a map's names do, as in a table."""
    return share_under(box, (line_box(line) for line in page.lines if _is_wordy(line.text))) > MOST_WORDS_SHARE


def _are_apart(word: Word, following: Word) -> bool:
    return gap(word.box, following.box) > 2 * size(word.box)[1]


def _is_wordy(text: str) -> bool:
    """Whether it holds a word. `XIV` is a key, and `TTT` a drawn forest."""
    return bool(_PLAIN_WORD.search(text)) or any(
        len(set(run)) > 1 and not is_lone_key(run) for run in _LETTERS.findall(text)
    )


def _keys_in(word: Word, token: re.Pattern[str]) -> Iterator[Label]:
    x0, y0, x1, y1 = word.box
    step = (x1 - x0) / len(word.text)
    for found in token.finditer(word.text):
        value = unicodedata.numeric(found[0], None) if len(found[0]) == 1 else None  # a circled number
        text = unicodedata.normalize("NFKC", found[0]) if value is None else f"{value:g}"
        if is_lone_key(text):
            yield Label(text, rounded((x0 + step * found.start(), y0, x0 + step * found.end(), y1)))


def _printed_once(labels: Iterable[Label]) -> list[Label]:
    """Without the copies that give a label its outline or shadow."""
    kept: defaultdict[str, list[Label]] = defaultdict(list)
    for label in labels:
        if not any(holds(other.box, centre(label.box)) for other in kept[label.text]):
            kept[label.text].append(label)
    return [label for alike in kept.values() for label in alike]


def _distance_to_words(box: Box, words: Sequence[Box]) -> float:
    """In its own heights, to the nearest word on its row. A number opens its text, so words before it seem farther."""
    height = max(size(box)[1], 1)
    level = [word for word in words if word[1] < box[3] and box[1] < word[3]]
    row = (word for word in level if size(common(word, box))[1] > height / 2)
    return min((max(word[0] - box[2], 3 * (box[0] - word[2])) / height for word in row), default=LIST_REACH)


def _listed(labels: Sequence[Label]) -> set[Label]:
    """Those that count down a column, as the numbers of a list or a table do."""
    by_key = defaultdict(list)
    for label in labels:
        if key := parse_key(label.text):
            by_key[key].append(label)
    listed: set[Label] = set()
    for key, firsts in by_key.items():
        for first in firsts:
            run = [first]
            while below := [one for one in by_key.get(key.step(len(run)), ()) if _is_below(one.box, run[-1].box)]:
                run.append(below[0])
            listed.update(run if len(run) >= SHORTEST_LIST else ())
    return listed


def _is_below(box: Box, above: Box) -> bool:
    offsets = (box[0] - above[0], box[2] - above[2], centre(box)[0] - centre(above)[0])
    return box[1] > above[1] and min(map(abs, offsets)) < 1
