"""Finds stat blocks by their statistics, then the name and the lines of each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line
from lorelake_core.books.documents.prose import Prose, body_lines
from lorelake_core.books.keys.printed import opens_with_number
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.creatures import LINKS
from lorelake_core.books.lore.statistics import (
    RATED_HEADING,
    STATISTIC,
    TYPE_LINE,
    VITAL_LABEL,
    end_of_long_block,
    end_of_short_block,
    has_ability_scores,
    is_field,
    is_labelled,
    opens_a_block,
)
from lorelake_core.books.lore.vocabulary import NUMBERS, token_form, words

# Quick to look for in a whole book's text, and on the first line of every block.
_ANY_LABEL = re.compile(
    r"[AHCPDMSLRT](?:[CDPpAVRGFKW]\b|[CDP]\d|rmou?r:? (?:\d|Cl)|it [DP]|tamina|KILL|kill:? \d|lasse? [dA]|"
    r"[ou]i?nt[soi]s? [dF]|eP|reature [-–\d]|REATURE|TAMINA|üstungsk|TR\b|L:? [LNC])|hp|pv|Init"
)
# A short book runs its stat blocks together: "Orcs: HD1 AC6. Boar: HD3 AC6."
_NEXT_IN_A_RUN = re.compile(r"[.;] ((?:[A-Z][a-z-]+ ){0,2}[A-Z][a-z-]+): (?=(?:HD|AC|HP):? ?\d)")
_MOST_LINES_TO_HEADING = 8
_MOST_NAME_WORDS = 5
_MOST_LINES_IN_BRACKETS = 6

_CITATION = re.compile(r"[MB](?:M|onster Manual|estiary(?: \d)?),? (?:p|pg|page)?\.? ?\d")
_CITED_NAME = re.compile(
    r"(?:\b(?:an?|the|two|three|four|five|six|\d+) |\()((?:[^\W\d]+[ -]){0,2}[^\W\d]+)(?: \(|, )(?:see )?$", re.I
)
_LONGEST_NAME = 60
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\b[x×] ?\d+\b|\b(?:Stats|STATS)\b")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_BRACKET = re.compile(r"[()]")
_LEADS_TO_STATISTICS = "([:;,.—–-|"


class StatBlock(NamedTuple):
    name: str  # empty if none was found
    creature_type: str | None
    lines: range  # among the book's body lines; empty if the statistics stand inside a paragraph of prose
    text: str


def cited_names(text: str) -> Iterator[str]:
    """Creatures whose statistics are left to a bestiary: "a rust monster (MM p. 262)"."""
    for citation in _CITATION.finditer(text):
        before = text[max(0, citation.start() - _LONGEST_NAME) : citation.start()]
        if (found := _CITED_NAME.search(before)) and (name := _valid_name(found[1].split())):
            yield name


def find_stat_blocks(document: Document) -> Iterator[StatBlock]:
    """The book's stat blocks, in order. Their lines never overlap."""
    # One list for the book, since a heading can end one page and its statistics open the next.
    lines = [line for page in document.pages for line in body_lines(page)]
    prose = Prose(document)
    free = 0  # the first line after the last block
    for at in [at for at, line in enumerate(lines) if _ANY_LABEL.search(line.text)]:
        text = lines[at].text
        first = STATISTIC.search(text)
        if at >= free:
            block = _rated_block(prose, lines, at, free) if text[-1].isdecimal() else None
            if not block and first and opens_a_block(lines, at):
                block = _block(prose, lines, at, first.start(), free)
            if block:
                free = max(block.lines.stop, at + 1)
                yield block
        if first and ": " in text:
            yield from _run_together(prose.join([line.text for line in lines[max(0, at - 1) : at + 2]]))


def _run_together(text: str) -> Iterator[StatBlock]:
    for found in _NEXT_IN_A_RUN.finditer(text):
        if name := _valid_name(found[1].split()):
            yield StatBlock(name, None, range(0), text[found.start(1) :].partition(". ")[0])


def _rated_block(prose: Prose, lines: list[Line], at: int, free: int) -> StatBlock | None:
    """A Pathfinder block, whose first line ends in the creature's rating."""
    rated = RATED_HEADING.match(lines[at].text)
    if not rated or not (name := _heading_name(rated[1] or lines[at - 1].text)):
        return None
    below = range(at + 1, min(len(lines), at + _MOST_LINES_TO_HEADING * 2))
    statistics = next((place for place in below if STATISTIC.search(lines[place].text)), None)
    if statistics is None:
        return StatBlock(name, None, range(0), "")
    span = range(at if rated[1] else max(free, at - 1), end_of_long_block(lines, statistics))
    return StatBlock(name, _printed_type(lines[at : at + _MOST_LINES_TO_HEADING]), span, _text(prose, lines, span))


def _block(prose: Prose, lines: list[Line], at: int, column: int, free: int) -> StatBlock:
    """The block whose first statistic stands at this line and column."""
    lead = lines[at].text[:column]
    runs_on = at > free and lines[at - 1].block == lines[at].block
    if _NAME_WORD.search(lead) or (runs_on and (lead.strip() == "(" or lines[at - 1].text.endswith(("(", ":")))):
        return _inline_block(prose, lines, at, column, runs_on)
    name, heading = _name_above(lines, at, free)
    between = lines[heading + 1 : at]
    creature_type = _printed_type(lines[max(free, at - _MOST_LINES_TO_HEADING) : at])
    is_long = creature_type is not None or has_ability_scores(lines, at)
    # Prose between a name and its statistics describes the creature, and is no part of the block.
    is_headed = (is_long and len(between) <= 2) or all(
        is_labelled(line.text) or line.block == lines[place].block != lines[heading].block
        for place, line in enumerate(between, start=heading)
    )
    end = end_of_long_block(lines, at) if is_long else end_of_short_block(lines, at)
    span = range(heading if is_headed and not _is_run_in(lines[heading]) else at, end)
    return StatBlock(name, creature_type, span, _text(prose, lines, span))


def _inline_block(prose: Prose, lines: list[Line], at: int, column: int, runs_on: bool) -> StatBlock:
    """A block whose name, if it has one, leads straight into its statistics."""
    lead = lines[at].text[:column]
    before = prose.join([lines[at - 1].text, lead]) if runs_on else lead
    name = _inline_name(lead if _is_run_in(lines[at]) else before)
    opens_line = lead.count(" ") <= _MOST_NAME_WORDS + 1 and ". " not in lead
    stands_alone = opens_line and (not runs_on or lines[at].is_bold or not _is_unfinished(lines[at - 1].text))
    if before.count("(") <= before.count(")"):
        span = range(at, end_of_short_block(lines, at))
        text = _text(prose, lines, span)
        if stands_alone:
            return StatBlock(name, None, span, text)
        return StatBlock(name, None, range(0), text[column:].partition(". ")[0])
    depth, below = 1, lines[at : at + _MOST_LINES_IN_BRACKETS]
    text = prose.join([line.text for line in below])[column:]
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            text = text[: bracket.start()]
            break
    last = next((place for place, line in enumerate(below, start=at) if _ends_with(line.text, text)), None)
    # "Orcs (AC 6, HD 1)" is a stat line, but "In the hall are orcs (AC 6, HD 1)" is prose.
    is_all = name and _NAME_WORD.findall(lead.rpartition("(")[0])[-_MOST_NAME_WORDS:] == name.split()
    if stands_alone and is_all and last is not None:
        span = range(at, last + 1)
        return StatBlock(name, None, span, _text(prose, lines, span))
    return StatBlock(name, None, range(0), text)


def _is_unfinished(text: str) -> bool:
    return text[-1].islower() or text[-1] in ",(-"


def _ends_with(line: str, statistics: str) -> bool:
    return line.rstrip(".").endswith(statistics.rpartition(" ")[2] + ")")


def _name_above(lines: list[Line], at: int, free: int) -> tuple[str, int]:
    """The name that heads the statistics on this line, and the index of its line; else no name, and this index."""
    for place in range(at - 1, max(free, at - _MOST_LINES_TO_HEADING) - 1, -1):
        line = lines[place]
        stands_out = line.bold_chars >= len(line.text) or line.size > 1.1 * lines[at].size or line.text.isupper()
        is_label = place == at - 1 and line.text.istitle()
        if (stands_out or is_label) and not TYPE_LINE.match(line.text) and (name := _heading_name(line.text)):
            return name, place
        if _is_run_in(line) and line.block == lines[at].block and (name := _heading_name(line.text[: line.bold_chars])):
            return name, place
        if STATISTIC.search(line.text):
            break
    return "", at


def _text(prose: Prose, lines: list[Line], span: range) -> str:
    """The lines as printed, with each paragraph and each field on a line of its own."""
    paragraphs: list[list[str]] = []
    for at in span:
        line, above = lines[at], lines[at - 1]
        is_wrapped = above.text.endswith((",", ";")) or line.text[0].islower()
        is_heading = at == span.start + 1 and not STATISTIC.search(above.text)
        opens = line.block != above.block or is_heading or is_field(line.text) or _is_run_in(line)
        if not paragraphs or (opens and not is_wrapped):
            paragraphs.append([])
        paragraphs[-1].append(line.text)
    return "\n".join(prose.join(paragraph).lstrip("•◦▪▸ ") for paragraph in paragraphs)


def _is_run_in(line: Line) -> bool:
    return line.is_bold and line.bold_chars < len(line.text)


def _printed_type(lines: Sequence[Line]) -> str | None:
    return next((found[1].lower() for line in lines if (found := TYPE_LINE.match(line.text))), None)


def _heading_name(text: str) -> str:
    if opens_with_number(text):
        return ""  # an area's heading
    name = _uninvert(_ASIDE.sub("", text).strip(" :.*#•"))
    parts = name.lstrip("0123456789d-– ").split() if name[:1].isdecimal() else name.split()
    is_name = all(map(_NAME_WORD.fullmatch, parts)) and not name[:1].islower()
    return _valid_name(parts) if is_name else ""


def _uninvert(name: str) -> str:
    """Turn "Rat, Giant" into "Giant Rat". Any other words after a comma are an epithet, and are dropped."""
    head, _, tail = name.partition(", ")
    return f"{tail} {head}" if token_form(tail) in words("qualifier") else head


def _inline_name(before: str) -> str:
    """The name that ends a text such as "In the pool lurk 2 Mummy Claws (" or "Goblins (4): "."""
    text = _ASIDE.sub("", before).rstrip()
    is_introduced = text.endswith(tuple(_LEADS_TO_STATISTICS))
    parts = _uninvert(text.rstrip(_LEADS_TO_STATISTICS + " ")).split() if text.count(" ") < 3 else None
    parts = parts or text.rstrip(_LEADS_TO_STATISTICS + " ").split()
    start = len(parts)
    while start and _NAME_WORD.fullmatch(parts[start - 1]) and not _ends_name(parts, start - 1):
        start -= 1
    name = parts[start:]
    if name and name[-1][0].isupper():
        while name[0].islower():  # "hungry Ghouls"
            name = name[1:]
        return _valid_name(name) if is_introduced or start == 0 else ""
    opener = parts[start - 1].lower() if start else ""
    is_counted = _is_opener(opener) or opener[-1:].isdecimal()
    return _valid_name(name) if is_introduced and is_counted and len(name) <= 2 else ""


def _ends_name(parts: list[str], at: int) -> bool:
    form = token_form(parts[at])
    if form in LINKS and 0 < at < len(parts) - 1 and parts[at - 1].istitle() and parts[at + 1].istitle():
        return False
    return form in words("filler") or _is_opener(form)


def _is_opener(word: str) -> bool:
    return word in words("article", "definite") or word in NUMBERS["en"]


def _valid_name(parts: list[str]) -> str:
    """The words as a creature's name without its article; empty if they cannot be one."""
    if parts and _is_opener(parts[0].lower()):
        parts = parts[1:]
    name = " ".join(parts)
    forms = name_forms(name)
    is_generic = all(form in words("generic", "filler", "unit") for form in forms)
    if is_generic or len(parts) > _MOST_NAME_WORDS or len(name) < 2 or VITAL_LABEL.fullmatch(parts[-1]):
        return ""
    return "" if forms[-1] in words("object") and "animated" not in forms else name
