"""What a book prints before a list, which often says what kind of list it is."""

import re

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.vocabulary.meanings import meanings
from lorelake_core.text.folding import fold

DIE = re.compile(r"(?<![\w+])[12]?[dDwW](4|6|8|10|12|20|100)\b")
_RUN_IN_TITLE = re.compile(r"[^:.]{3,30}(?=:)")
_LONGEST_LEAD_LINES = 10
_LONGEST_SENTENCE_LINES = 5


def what_precedes(book: BookLines, run: Run) -> tuple[str, str]:
    """The heading that the run stands under, if that is near, and the lines just before its first key."""
    at = run.members[0].at
    headings = book.headings_between(max(at - 12, 0), at)
    heading = book.lines[headings[-1]].text if headings else ""
    lead_in = book.opening(max(at - 2, headings[-1] if headings else 0), at)
    if run.members[0].form == "inline":
        heading = book.opening(max(at - 1, 0), at) + " " + book.lines[at].text[: run.members[0].column]
    elif lead_in.endswith(":"):
        heading = book.lines[at - 1].text
        sentence = book.opening(max(at - _LONGEST_SENTENCE_LINES, 0), at).rpartition(". ")[2]
        lead_in = max(lead_in, sentence, key=len)
    return heading, lead_in


def is_under_town_heading(book: BookLines, run: Run, town: str) -> bool:
    """Whether the run's section is headed "The Village of Elm", or by the home town's name, and not "Elm's Sewers"."""
    at = run.members[0].at
    start = book.lines_on(max(book.page_of[at] - 1, 1)).start
    size = book.lines[at].size - 0.5
    for heading in reversed(book.headings_between(start, at)):
        line = book.lines[heading]
        if line.size > size:
            size = line.size
            found = meanings(line.text)
            if "site" in found or "storey" in found:
                return False
            if "town" in found or (town and fold(town) in fold(line.text)):
                return True
    return False


def lead_title(book: BookLines, run: Run) -> str:
    """The words that head the paragraph before the run, as in "RUMORS: The locals say..."."""
    end = run.members[0].at
    for at in range(end - 1, max(end - _LONGEST_LEAD_LINES, 0) - 1, -1):
        line = book.lines[at]
        if (title := _RUN_IN_TITLE.match(line.text)) and (title[0].isupper() or line.bold_chars):
            return title[0]
        if at == 0 or book.lines[at - 1].block != line.block:
            break
    return ""


def is_overland(book: BookLines, run: Run) -> bool:
    """Whether the run is headed like "Wilderness Encounters". Never true of hexes, which are always places."""
    return not run.first.is_hex and {"overland", "other_list"} <= meanings(what_precedes(book, run)[0])


def follows_dice_table(book: BookLines, run: Run, first_name: str) -> bool:
    """Whether the run's first entry repeats the first row of a table, on its page or the one before, under a die."""
    if not first_name or run.first.label != "1":
        return False
    for at in range(book.lines_on(book.page_of[run.start] - 1).start, run.start):
        text = book.lines[at].text
        is_first_row = text[0] == "1" and fold(text[1:].lstrip(".:) ")).startswith(fold(first_name))
        if is_first_row and DIE.search(book.opening(max(at - 3, 0), at)):
            return True
    return False
