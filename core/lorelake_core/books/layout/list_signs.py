"""What can be told of one list by itself: its type, its keys, its entries, and what echoes or announces it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log
from statistics import median, pstdev

from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.model import Signs, ramp, share
from lorelake_core.books.layout.names import area_name
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.vocabulary.meanings import PLACE

MAP_SHOWS_KEYS = "+a map nearby shows its keys"
_MOST_ENTRIES_SAMPLED = 16
_ENTRY_LINES = 10
_LEAD_IN_LINES = 4
_HEADING_REACH_LINES = 14
_STEM_LETTERS = 5
DIE_FACES = (4, 6, 8, 10, 12, 20, 100)

DIE = re.compile(r"(?<![\w+])\d?[dDwWkKtTдк](\d{1,3})\b")
_MEASURE = re.compile(r"\d ?(?:['’′]|ft\b|m\b|[x×] ?\d)")
_STATISTICS = re.compile(r"\b[A-Z]{2,3}:? ?[+-]?\d")
_PAGE_NUMBER = re.compile(r"(?:\.\s?){4}|\D\s\d{1,3}$")
_POINTER = re.compile(r"[^\W\d]\S*[ (#]+(\d{1,3})\)?(?:[.;,!](?!\d)|$)")  # a number that ends a clause


def list_signs(book: BookLines, run: Run) -> Signs:
    members = run.members[:: 1 + len(run.members) // _MOST_ENTRIES_SAMPLED]
    ends = {start: max(end, start + 1) for start, end in pairwise(run.lines)}
    lengths = [book.chars_between(start, end) for start, end in ends.items()]
    ends[run.end] = run.end + (int(median(end - start for start, end in ends.items())) if ends else _LEAD_IN_LINES)
    texts = [book.opening(member.at, ends[member.at], _ENTRY_LINES) for member in members]
    names = [area_name(book, member) for member in members]
    heading, lead_in = what_precedes(book, run)
    signs = {
        **_type_signs(book, members),
        **_key_signs(run),
        **_entry_signs(members, names, texts, lengths or [len(texts[0])]),
        **_echo_signs(
            book, run, [book.opening(max(ends[m.at] - _ENTRY_LINES, m.at), ends[m.at], _ENTRY_LINES) for m in members]
        ),
        **_die_signs(run, f"{heading} {lead_in}"),
        "+its entries use the word before its keys": _share_with_key_word(members, texts),
    }
    return signs | _word_signs(book, members, names, texts, heading) if book.knows_language else signs


def _type_signs(book: BookLines, members: Sequence[Candidate]) -> Signs:
    lines = [book.lines[member.at] for member in members]
    return {
        "+its keys stand out from the prose": share(book.stands_out(m.at) or m.rest[:5].isupper() for m in members),
        "+its keys are headings": share(m.at in book.heading_set or book.lines[m.at].tag[:1] == "H" for m in members),
        "+its keys are coloured or ruled": share(book.is_marked(member.at) for member in members),
        "?its keys are in the outline": share(book.outline_depth(member.at) for member in members),
        "-its keys head the outline": share(book.outline_depth(member.at) == 1 for member in members),
        "?it is tagged as a list or a table": share(line.tag in ("LI", "TD") for line in lines),
        "-its keys are in mid-paragraph": share(not (m.column or book.opens_paragraph(m.at)) for m in members),
        "-it is in small print": share(book.is_small_print(member.at) for member in members),
        "?its keys stand in a column of their own": share(
            len(line.text) < len(m.rest) for m, line in zip(members, lines, strict=True)
        ),
        "+its entries are scattered, as round a map": share(b.at < a.at for a, b in pairwise(members)) > 0,
    }


def _key_signs(run: Run) -> Signs:
    first, count, middle = run.first, len(run.members), run.members[len(run.members) // 2]
    is_counted = not first.is_hex
    return {
        "-it has one key": count == 1,
        "-it has two keys or fewer": count <= 2,
        "+it has many keys": ramp(log(count), log(3), log(16)),
        "-it has a great many keys": ramp(count, 60, 150),
        "-it starts in the middle of a sequence": is_counted and first.number % 100 > 1 and not first.part,
        "-it skips many keys": is_counted * ramp(1 - len(run.keys) / (run.last.number - first.number + 1), 0.1, 0.6),
        "-it ends at the size of a die": first.alphabet == "number"
        and not first.series
        and run.last.number in DIE_FACES,
        "-its keys are ranges": share(len(member.keys) > 1 for member in run.members),
        "-its keys have no mark": middle.is_bare,
        "?its keys are capital letters": first.alphabet == "capital",
        "-its keys are small letters": first.alphabet == "small",
        "+its keys have a letter and a number": first.series[:1].isalpha() or first.part > 0,
        "?its keys count sections": first.series[:1].isdigit(),
        "+its keys count by hundreds or hexes": count > 2
        and first.number >= 100
        and (first.is_hex or first.number % 100 <= 1),
        "?a word stands before its keys": bool(middle.word),
        "?its keys are set as one paragraph": run.is_inline,
    }


def _entry_signs(members: Sequence[Candidate], names: list[str], texts: list[str], lengths: list[int]) -> Signs:
    length = log(max(median(lengths), 1))
    letters, digits = (sum(sum(map(test, text[:200])) for text in texts) for test in (str.isalpha, str.isdigit))
    first_words = Counter(member.rest.partition(" ")[0] for member in members)
    return {
        "+its entries are more than a few words": ramp(length, log(20), log(100)),
        "+its entries are long": ramp(length, log(100), log(500)),
        "-its entries are as long as chapters": ramp(length, log(2000), log(8000)),
        "+its entries differ in length": ramp(pstdev([log(max(one, 1)) for one in lengths]), 0.2, 0.8),
        "+its entries have short names": share(0 < len(name.split()) <= 4 for name in names),
        "-its entries open in lower case": share(member.rest[:1].islower() for member in members),
        "-its entries open alike": ramp(max(first_words.values()) / max(len(members), 4), 0.5, 1),
        "-its entries open with questions": share("?" in member.rest for member in members),
        "-its entries are mostly figures": ramp(digits / max(letters, 1), 0.15, 0.6),
        "-its lines end in page numbers": share(_PAGE_NUMBER.search(member.rest) for member in members),
        "+its entries give measures": ramp(share(map(_MEASURE.search, texts)), 0, 0.4),
        "+some entries have statistics or dice": 0
        < share(_STATISTICS.search(text) or DIE.search(text) for text in texts)
        < 0.8,
    }


def _echo_signs(book: BookLines, run: Run, endings: list[str]) -> Signs:
    """Whether a map or the entries themselves repeat the keys. A gamebook's entries all end by pointing far away."""
    pages = range(max(book.page_of[run.start] - 1, 1), min(book.page_of[run.end] + 1, len(book.document.pages)) + 1)
    labels = {label for page in pages for label in book.labels.get(page, ())}
    own = [member.keys[0].number for member in run.members[:: 1 + len(run.members) // _MOST_ENTRIES_SAMPLED]]
    jumps = [
        [abs(int(found) - number) for found in _POINTER.findall(ending) if 0 < int(found) <= run.last.number]
        for number, ending in zip(own, endings, strict=True)
    ]
    is_long = len(run.keys) > 3
    if run.is_inline:  # its lines hold its other keys
        jumps = []
    far = max(3, len(run.keys) // 5)
    named = sum((key.label, page) in book.references for key in run.keys for page in pages[:_MOST_ENTRIES_SAMPLED])
    return {
        MAP_SHOWS_KEYS: is_long * ramp(share(key.label in labels for key in run.keys), 0.3, 0.8),
        "+a picture is nearby": ramp(max(book.document.pages[page - 1].picture_share for page in pages), 0.02, 0.25),
        "+its entries point to their neighbours": is_long
        * ramp(share(0 < min(one, default=0) <= far for one in jumps), 0, 0.3),
        "-its entries send the reader far off": is_long
        * ramp(share(max(one, default=0) > far for one in jumps), 0.15, 0.6),
        "+the text refers to its keys as places": ramp(named, 0, 3),
        "+it fills much of the book": ramp(
            book.chars_between(run.start, run.end) / book.chars_between(0, len(book.lines)), 0.02, 0.4
        ),
    }


def _share_with_key_word(members: Sequence[Candidate], texts: list[str]) -> float:
    """In any language, the entry of "Room 4" speaks of rooms. That of "Step 4" or "Chapter 4" seldom names its kind."""
    word = members[0].word[:_STEM_LETTERS]
    return ramp(share(text.lower().count(word) > 1 for text in texts), 0, 0.4) if len(word) > 2 else 0


def _die_signs(run: Run, lead_in: str) -> Signs:
    faces = {int(found) for found in DIE.findall(lead_in)}
    is_rollable = run.first.alphabet == "number" and not run.first.series
    return {
        "-a die of its size is named above it": is_rollable
        and not faces.isdisjoint((run.last.number, run.last.number / 2)),
        "-a die is named above it": is_rollable and bool(faces),
        "-a colon leads into it": lead_in.endswith(":") and not run.is_inline,
    }


def _word_signs(
    book: BookLines, members: Sequence[Candidate], names: list[str], texts: list[str], heading: str
) -> Signs:
    in_texts, in_heading = list(map(book.meanings, texts)), book.meanings(heading)
    in_names = [book.meanings(name or member.rest[:30]) for name, member in zip(names, members, strict=True)]
    in_word = book.meanings(members[0].word)
    return {
        "+its names are those of places": ramp(share(found & PLACE for found in in_names), 0.05, 0.6),
        "+its text speaks of places": ramp(share(found & PLACE for found in in_texts), 0.1, 0.8),
        "+its text describes walls, doors and furniture": ramp(
            share(found & {"scenery", "structure"} for found in in_texts), 0.1, 0.8
        ),
        "+its text gives directions": ramp(share("direction" in found for found in in_texts), 0, 0.4),
        "-its text speaks of rules": ramp(share("rules" in found for found in in_texts), 0.2, 0.9),
        "-its text offers choices": ramp(share("choice" in found for found in in_texts), 0.3, 0.9),
        "-its text is a licence's": ramp(share("legal" in found for found in in_texts), 0, 0.4),
        "-its names are those of chapters": ramp(
            share("chapter" in found and not found & PLACE for found in in_names), 0, 0.35
        ),
        "-its names are those of shops": ramp(share(found & {"shop", "town_life"} for found in in_names), 0, 0.3),
        "+the word before its keys is a place": bool(in_word & {"key_word", *PLACE}),
        "+its column is headed by a word for a place": bool(_column_head(book, members[0].at) & {"key_word", *PLACE}),
        "-the word before its keys is no place": bool(members[0].word) and not in_word & {"key_word", *PLACE},
        "+its heading announces places": bool(in_heading & {"key_heading", "map", "level", "site"}),
        "-its heading announces something else": "other_list" in in_heading or in_heading == {"rules"},
        "-it stands under a town's name": is_under_town_heading(book, members[0].at),
    }


def _column_head(book: BookLines, at: int) -> frozenset[str]:
    """What the cell above a key means, if the key opens the first row of a table."""
    heads = (head for head in range(max(at - _LEAD_IN_LINES - 1, 0), at - 1) if book.shares_row(head, head + 1))
    above = (book.lines[head] for head in heads if book.shares_row(at, at + 1))
    return book.meanings(" ".join(line.text for line in above if abs(line.x0 - book.lines[at].x0) < line.size))


def what_precedes(book: BookLines, run: Run) -> tuple[str, str]:
    """The heading that the run stands under, if that is near, and the lines just before its first key."""
    first = run.members[0]
    headings = book.headings_between(max(first.at - _HEADING_REACH_LINES, 0), first.at)
    start = max(first.at - _LEAD_IN_LINES, headings[-1] if headings else 0)
    lead_in = f"{book.opening(start, first.at)} {book.lines[first.at].text[: first.column]}".strip()
    # A short title may be run into the lead-in, as in "RUMORS: The locals say".
    titles = [
        line.text.partition(":")[0]
        for line in book.lines[start : first.at + bool(first.column)]
        if ":" in line.text[:30]
    ]
    if lead_in.endswith(":"):
        titles.append(lead_in[-40:])
    return " ".join([*(book.lines[at].text for at in headings[-1:]), *titles[-1:]]), lead_in


def is_under_town_heading(book: BookLines, at: int) -> bool:
    """Whether the nearest of the ever larger headings above the line to name a town or a site names a town."""
    size = book.lines[at].size - 0.5
    for heading in reversed(book.headings_between(book.lines_on(max(book.page_of[at] - 1, 1)).start, at)):
        if (line := book.lines[heading]).size > size:
            size = line.size
            if found := book.meanings(line.text) & {"site", "storey", "town"}:
                return found == {"town"}
    return False
