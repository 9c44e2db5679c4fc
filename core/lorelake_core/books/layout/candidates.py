"""Step 2: every line that opens with something that could be an area's key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lorelake_core.books.keys.key import Key, key_readings
from lorelake_core.books.keys.printed import INLINE_KEY, KeyedLine, key_after_name, key_after_word, parse_line
from lorelake_core.books.layout.level_headings import level_number
from lorelake_core.books.layout.lines import BookLines, Style

# OCR takes these letters for digits.
_MISREAD_NUMBER = re.compile(r"[\dlI|OS]{1,2}(?=[.,:]\s+[A-Z])")
_MISREAD_DIGITS = str.maketrans("lI|OS", "11105")
_INLINE_LEAD = re.compile(r"(?:^|:\s*)\(?1[.):]\s?[A-ZÀ-Þ]")
_COUNTED_CREATURES = re.compile(r"(?:\w+ )?\w+s[:.]? \(?[A-Z]{2,3}:? \d")  # "Giant Rats: AC 7"
_LONGEST_INLINE_ENTRY_LINES = 5


@dataclass(frozen=True, slots=True)
class Candidate:
    """A line that may open an area's entry."""

    at: int  # the index of its line
    column: int  # where in the line it starts; 0 unless the keys are set as one paragraph
    keys: tuple[Key, ...]  # several when they share one entry
    form: str  # what is printed around the key, such as "room_:" or "(_)"
    rest: str  # what follows the key on its line
    style: Style

    @property
    def word(self) -> str:
        """The word before the key, such as "room"; empty if there is none."""
        word = self.form.partition("_")[0].rstrip("([#")
        return word if "_" in self.form and word.isalpha() and word.islower() else ""

    @property
    def is_bare(self) -> bool:
        """Whether nothing marks the key, so that it may be a count, as in "6 Orcs"."""
        return self.form == "_"

    @property
    def position(self) -> tuple[int, int]:
        return self.at, self.column


def find_candidates(book: BookLines) -> list[Candidate]:
    """Candidates in reading order. A line that can be read two ways, as `1-2` or `I` can, gives one for each."""
    found: list[Candidate] = []
    for at, line in enumerate(book.lines):
        if at in book.map_lines:
            continue
        text = line.text
        if book.is_scanned(at) and (misread := _MISREAD_NUMBER.match(text)) and not misread[0].isdigit():
            if misread[0] in ("I", "O", "S") and (head := parse_line(text)):  # these may be letters after all
                found += _at_line_start(book, at, head)
            text = misread[0].translate(_MISREAD_DIGITS) + text[misread.end() :]
        if head := parse_line(text):
            found += _at_line_start(book, at, head)
        elif book.stands_out(at) or text[:4].isupper() or book.lines[at - 1].block != line.block:
            if (head := key_after_word(text)) and level_number(text) is None:
                found += _at_line_start(book, at, head)
            elif "(" in text or "[" in text:
                name, keys = key_after_name(text)
                found += [Candidate(at, 0, (key,), "..(_)", name, book.style(at)) for key in keys]
    return found


def inline_lists(book: BookLines) -> list[list[Candidate]]:
    """Keys that are set as one paragraph: "Map key: 1. Gate 2. Yard 3. Well"."""
    lists = []
    for at, line in enumerate(book.lines):
        if "1" not in line.text or not _INLINE_LEAD.search(line.text):
            continue
        members: list[Candidate] = []
        for candidate in inline_candidates(book, at, book.lines_on(book.page_of[at]).stop):
            if candidate.at - (members[-1].at if members else at) > _LONGEST_INLINE_ENTRY_LINES:
                break
            if candidate.keys[0].number == len(members) + 1:
                members.append(candidate)
        if 2 * sum(member.column > 0 for member in members) > len(members) > 2:
            lists.append(members)
    return lists


def inline_candidates(book: BookLines, start: int, end: int) -> Iterator[Candidate]:
    """Numbers anywhere in these lines, for a key that is set as one running paragraph."""
    for at in range(start, end):
        text = book.lines[at].text
        for match in INLINE_KEY.finditer(text):
            keys = key_readings(match["number"])
            yield Candidate(at, match.start(), keys, "inline", text[match.end() :], book.style(start))


def _at_line_start(book: BookLines, at: int, head: KeyedLine) -> list[Candidate]:
    rest = head.rest or (book.lines[at + 1].text if book.shares_row(at, at + 1) else "")
    if not head.mark and not _may_go_unmarked(book, at, head, rest):
        return []
    form = f"{head.word}{head.bracket}_{head.mark}"
    return [Candidate(at, 0, keys, form, rest, book.style(at)) for keys in head.readings]


def _may_go_unmarked(book: BookLines, at: int, head: KeyedLine, rest: str) -> bool:
    """Whether a key with no dot or bracket is more than a count ("4 orcs"), an article or "Area 4 contains"."""
    if rest[:1].islower():
        return head.first.isdigit() and (book.is_larger(at) or not head.rest)
    if head.first.isdigit() and not head.word and _COUNTED_CREATURES.match(f"{rest} {book.opening(at + 1, at + 2)}"):
        return False
    if not head.first.isalpha() or head.word:
        return True
    return not rest or (head.first.isupper() and (book.stands_out(at) or book.opens_paragraph(at)))
