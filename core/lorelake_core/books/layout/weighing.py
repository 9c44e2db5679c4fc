"""Step 4: decides which runs are lists of places. All the evidence is weighed here, and nowhere else."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import area_name
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.vocabulary.meanings import PLACE, meanings
from lorelake_core.text.folding import fold

_WEAKER = "a far better list nearby is set in another way"
_INSIDE = "it stands inside an entry of another list"
OVERLAND = "it lists overland encounters, of which only some are sites"

# What each sign is worth when it holds in full. A list is taken when its signs add up to TAKEN_FROM.
WEIGHTS = {
    "its keys stand out from the prose": 1.5,
    "its names are those of places": 3.0,
    "its text describes places": 3.0,
    "its entries are long": 1.5,
    "it has many keys": 0.5,
    "a map nearby shows its keys": 2.5,
    "its heading announces places": 1.5,
    "its keys are of a form that only places have": 1.5,
    "it carries on a list that was taken": 3.0,
    "it has very few keys": -2.5,
    "it has names but no keys": -4.25,
    _WEAKER: -2.5,
    "it starts in the middle of a sequence": -2.5,
    "it skips many keys": -3.0,
    "its keys open no paragraph": -3.0,
    "a die is rolled on it": -6.0,
    "it details the results of a dice table": -3.0,
    "its heading announces something else": -4.0,
    "it is a licence": -8.0,
    "it is a table of contents": -8.0,
    "it numbers the book's chapters": -5.0,
    "it is a gamebook's paragraphs": -8.0,
    "it is the key to a town": -8.0,
    _INSIDE: -6.0,
    OVERLAND: -10.0,
    "its entries are headings over other lists": -10.0,
    "its lines belong to a better list": -20.0,
}
TAKEN_FROM = 3.5
CLOSE_CALL_WITHIN = 0.6

_DIE = re.compile(r"(?<![\w+])[12]?[dDwW](4|6|8|10|12|20|100)\b")
_RUN_IN_TITLE = re.compile(r"[^:.]{3,30}(?=:)")
_LONGEST_LEAD_LINES = 10
_LONGEST_SENTENCE_LINES = 5
_ROLL = re.compile(r"(?i)\b(?:roll|würf|lance[zr]|tira)")
_PAGE_NUMBER = re.compile(r"(?:\.\s?){4}|\D\s\d{1,3}$")
_JUMP = re.compile(
    r"(?i)\b(?:turn|go) to (?:paragraph |section )?\d|rendez-vous au \d|weiter bei \d|(?:pasa|vai) al \d"
)
_LONG_ENTRY_CHARS = 250
_CHAPTER_CHARS = 5000
_MOST_ENTRIES_SAMPLED = 24
_NEARBY_PAGES = 4
_FAR_BETTER_BY = 3.5


@dataclass(eq=False, slots=True)
class Verdict:
    """The signs for and against one run being a list of places."""

    run: Run
    signs: dict[str, float] = field(default_factory=dict)  # how fully each sign holds, from 0 to 1

    @property
    def score(self) -> float:
        return sum(WEIGHTS[sign] * strength for sign, strength in self.signs.items())

    @property
    def is_taken(self) -> bool:
        return self.score >= TAKEN_FROM


def weigh_runs(book: BookLines, runs: list[Run], town: str) -> list[Verdict]:
    """A verdict on each run worth judging: first on its own, then among its neighbours."""
    verdicts = [
        Verdict(run, {sign: float(strength) for sign, strength in _own_signs(book, run, town) if strength > 0})
        for run in sorted(runs, key=lambda run: run.start)
        if len(run.members) > 1 or book.stands_out(run.start)
    ]
    _mark_shared_lines(verdicts)
    _mark_nesting(book, verdicts)
    _mark_continuations(book, verdicts)
    _mark_weaker_neighbours(book, verdicts)
    return verdicts


def _share(flags: Iterable[object]) -> float:
    values = list(map(bool, flags))
    return sum(values) / len(values) if values else 0.0


def _ramp(value: float, nothing: float, full: float) -> float:
    """Scale a value to 0 at `nothing` and 1 at `full`, and clamp it."""
    return max(0.0, min(1.0, (value - nothing) / (full - nothing)))


def _own_signs(book: BookLines, run: Run, town: str) -> Iterator[tuple[str, float]]:
    """Each sign that can be read from the run alone, with how fully it holds."""
    members = run.members[:: 1 + len(run.members) // _MOST_ENTRIES_SAMPLED]
    starts = sorted(member.at for member in run.members)
    ends = {start: max(end, start + 1) for start, end in pairwise(starts)}
    lengths = [book.chars_between(start, end) for start, end in ends.items()]
    length = median(lengths) if lengths else 0
    ends[starts[-1]] = starts[-1] + (int(median(end - start for start, end in ends.items())) if ends else 4)
    texts = [book.opening(member.at, ends[member.at], 6 if run.is_keyed else 12) for member in members]
    in_texts = [meanings(text) for text in texts]
    names = [area_name(book, member) for member in members]
    in_names = [meanings(name or member.rest[:30]) for name, member in zip(names, members, strict=True)]
    keys = run.keys
    stands_out = _share(book.stands_out(member.at) or _opens_in_capitals(member.rest) for member in members)
    heading, lead_in = _what_precedes(book, run)
    in_heading = meanings(heading or (_lead_title(book, run) if stands_out < 0.5 else ""))
    place_names = _share(found & PLACE or {"storey", "level"} <= found for found in in_names)
    # A named run was chosen for its place words, so only its scenery is further evidence.
    telling, usual = ({"scenery", *PLACE}, (0.3, 0.8)) if run.is_keyed else ({"scenery"}, (0.1, 0.55))
    has_place_form = members[0].has_key_word or run.first.series[:1].isalpha()

    yield "its keys stand out from the prose", stands_out
    yield "its names are those of places", _ramp(place_names, 0.1, 0.55)
    yield "its text describes places", _ramp(_share(found & telling for found in in_texts), *usual)
    yield "its entries are long", _ramp(length, 60, _LONG_ENTRY_CHARS)
    yield "it has many keys", _ramp(len(keys), 6, 13)
    yield "a map nearby shows its keys", _ramp(_share_on_map(book, run), 0.4, 0.8) * (len(keys) > 3)
    yield "its heading announces places", bool(in_heading & {"key_heading", "map", "level", "site"})
    yield "its keys are of a form that only places have", has_place_form

    yield "it has names but no keys", not run.is_keyed
    yield "it has very few keys", {1: 3.0, 2: 1.3, 3: 0.3}.get(len(run.members), 0)
    yield "it starts in the middle of a sequence", run.first.number % 100 > 1 and not run.first.is_hex
    span = run.last.number - run.first.number + 1
    yield "it skips many keys", _ramp(1 - len(keys) / span, 0.2, 0.5) * (not run.first.is_hex)
    opens = _share(member.column or book.opens_paragraph(member.at) for member in members)
    yield "its keys open no paragraph", _ramp(opens, 0.6, 0.2) * (1 - stands_out)
    is_short = length < _LONG_ENTRY_CHARS
    doubt = 0.7 if place_names < 0.4 else 0.4
    yield "a die is rolled on it", _is_rolled(run, f"{heading} {lead_in}") * (1 if is_short else doubt)
    yield "it details the results of a dice table", len(keys) > 3 and _follows_dice_table(book, run, names[0])
    is_other = "other_list" in in_heading and not in_heading & {"key_heading", "map", *PLACE}
    yield "its heading announces something else", is_other * (1 if is_short or place_names < 0.4 else 0.3)
    yield "it is a licence", _share("legal" in found for found in in_texts) > 0.35
    yield "it is a table of contents", length < 120 and _share(_PAGE_NUMBER.search(m.rest) for m in members) > 0.6
    chapter_names = _share("chapter" in found and not found & PLACE for found in in_names)
    yield "it numbers the book's chapters", max(_ramp(chapter_names, 0.1, 0.35), length > _CHAPTER_CHARS)
    yield "it is a gamebook's paragraphs", len(keys) > 9 and _share(map(_JUMP.search, texts)) > 0.4
    services = _share(bool(found & {"shop", "town_life"}) for found in in_names)
    has_shops = services >= 0.25 or (services > 0 and _is_under_town_heading(book, run, town))
    yield "it is the key to a town", len(keys) > 2 and has_shops


def _opens_in_capitals(text: str) -> bool:
    return len(text) > 3 and text[:5].isupper()


def _is_rolled(run: Run, lead_in: str) -> bool:
    if run.first.alphabet != "number" or run.first.series:
        return False
    faces = {int(die) for die in _DIE.findall(lead_in)}
    has_ranges = _share(len(member.keys) > 1 for member in run.members) > 0.4
    fits_die = run.last.number in faces or run.last.number / 2 in faces
    return fits_die or has_ranges or (run.last.number in (4, 6, 8, 10, 12, 20) and bool(_ROLL.search(lead_in)))


def _share_on_map(book: BookLines, run: Run) -> float:
    pages = range(book.page_of[run.start] - 1, book.page_of[run.end] + 2)
    labels = {label for page in pages for label in book.labels.get(page, ())}
    return _share(key.label in labels for key in run.keys)


def _mark_shared_lines(verdicts: list[Verdict]) -> None:
    """Penalize a run whose lines also belong to a better one, as when a key was read in two ways."""
    claimed: set[int] = set()
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.score):
        lines = {member.at for member in verdict.run.members}
        if 2 * len(lines & claimed) >= len(lines):
            verdict.signs["its lines belong to a better list"] = 1
        else:
            claimed |= lines


def _mark_nesting(book: BookLines, verdicts: list[Verdict]) -> None:
    """Penalize one of two nested lists: the outer if it is lairs that hold rooms, else the inner, a table."""
    starts = [verdict.run.start for verdict in verdicts]
    for outer in verdicts:
        is_town = "it is the key to a town" in outer.signs
        if len(outer.run.members) < 2 or not outer.run.is_keyed or not (outer.is_taken or is_town):
            continue
        entries = sorted(member.at for member in outer.run.members)
        inside = [
            inner
            for inner in verdicts[bisect_right(starts, entries[0]) : bisect_left(starts, entries[-1])]
            if not inner.run.is_sibling_of(outer.run)
        ]
        keyed = [inner for inner in inside if inner.run.is_keyed and inner.is_taken and inner.score > outer.score - 2]
        entries_with_keys = {bisect_right(entries, member.at) for inner in keyed for member in inner.run.members}
        inner_keys = sum(len(inner.run.members) for inner in keyed)
        if not is_town and 2 * len(entries_with_keys) >= len(entries) - 1 and inner_keys >= len(entries):
            outer.signs["its entries are headings over other lists"] = 1
            continue
        if keyed and not is_town and _is_overland(book, outer.run):
            outer.signs[OVERLAND] = 1
            continue
        for inner in inside:
            is_in_one_entry = bisect_right(entries, inner.run.start) == bisect_right(entries, inner.run.end)
            if is_in_one_entry or not inner.run.is_keyed:
                # A list with headings of its own may be a site that only happens to be printed there.
                strength = 0.5 if inner.run.is_keyed and book.stands_out(inner.run.start) else 1
                inner.signs[_INSIDE] = strength
        _mark_like_tables(book, outer, verdicts, inside)


def _mark_like_tables(book: BookLines, outer: Verdict, verdicts: list[Verdict], inside: list[Verdict]) -> None:
    """Penalize lists set like the tables inside the outer list's entries, such as one under its last entry."""
    tables = Counter(_setting(inner.run) for inner in inside if _INSIDE in inner.signs and len(inner.run.members) > 2)
    settings = {setting for setting, count in tables.items() if count > 1} - {_setting(outer.run)}
    pages = range(book.page_of[outer.run.start], book.page_of[outer.run.end] + 1)
    for verdict in verdicts if settings else ():
        if verdict.run.is_keyed and _setting(verdict.run) in settings and book.page_of[verdict.run.start] in pages:
            verdict.signs[_INSIDE] = 1


def _mark_continuations(book: BookLines, verdicts: list[Verdict]) -> None:
    """Reward a run that is set like, or counts on from, a taken list just before it."""
    previous = None
    for verdict in verdicts:
        run = verdict.run
        if not run.is_keyed:
            continue
        if previous and _divides_area(book, run, previous):
            verdict.signs.pop("it starts in the middle of a sequence", None)
            verdict.signs["it carries on a list that was taken"] = 1
            continue
        if previous and 0 <= book.page_of[run.start] - book.page_of[previous.end] <= 3:
            last, first = previous.members[-1], run.members[0]
            is_same_sequence = run.first.sequence == previous.last.sequence
            follows_on = is_same_sequence and 0 < run.first.number - previous.last.number <= 2
            is_alike = (last.style, last.form) == (first.style, first.form) and book.stands_out(run.start)
            if follows_on and last.form == first.form and book.opens_paragraph(run.start):
                verdict.signs.pop("it starts in the middle of a sequence", None)
            if run.start > previous.end and (is_alike or (follows_on and len(run.members) > 1)):
                verdict.signs["it carries on a list that was taken"] = 1 if follows_on or len(run.members) < 4 else 0.5
        if verdict.is_taken:
            previous = run


def _divides_area(book: BookLines, run: Run, outer: Run) -> bool:
    """Whether the run is like 4a, 4b, with headings of their own, under area 4 of the outer run."""
    host = next((member for member in reversed(outer.members) if member.at < run.start), None)
    if host is None or not run.first.part or not book.stands_out(run.start):
        return False
    is_near = book.page_of[run.start] - book.page_of[host.at] <= 1
    return is_near and (host.keys[-1].series, host.keys[-1].number) == (run.first.series, run.first.number)


def _mark_weaker_neighbours(book: BookLines, verdicts: list[Verdict]) -> None:
    """Penalize a doubtful list near a clear one in other type, since an author keys places in one way."""
    taken = [(verdict, verdict.score) for verdict in verdicts if verdict.is_taken]
    spans = [(book.page_of[verdict.run.start], book.page_of[verdict.run.end]) for verdict, _ in taken]
    for (verdict, score), (first, last) in zip(taken, spans, strict=True):
        run = verdict.run
        for (other, its_score), (its_first, its_last) in zip(taken, spans, strict=True):
            pages_apart = max(its_first - last, first - its_last)
            if pages_apart > _NEARBY_PAGES or other is verdict:
                continue
            if run.is_keyed:
                is_weaker = its_score - score >= _FAR_BETTER_BY and _setting(run) != _setting(other.run)
                is_weaker = is_weaker and not _divides_area(book, run, other.run)
            else:
                overlaps = run.start < other.run.end and other.run.start < run.end
                is_weaker = other.run.is_keyed or (overlaps and its_score > score)
            if is_weaker and not book.is_other_design(run.start, other.run.start):
                is_elsewhere = book.has_title_between(min(run.end, other.run.end), max(run.start, other.run.start))
                # Headings on the pages of a keyed list are its sections or its parts.
                strength = 0.4 if is_elsewhere else 1 if run.is_keyed or pages_apart > 0 else 2
                verdict.signs[_WEAKER] = max(strength, verdict.signs.get(_WEAKER, 0))


def _setting(run: Run) -> tuple[object, ...]:
    return run.members[0].style, run.members[0].form, run.first.alphabet


def _what_precedes(book: BookLines, run: Run) -> tuple[str, str]:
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


def _is_under_town_heading(book: BookLines, run: Run, town: str) -> bool:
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


def _lead_title(book: BookLines, run: Run) -> str:
    """The words that head the paragraph before the run, as in "RUMORS: The locals say..."."""
    end = run.members[0].at
    for at in range(end - 1, max(end - _LONGEST_LEAD_LINES, 0) - 1, -1):
        line = book.lines[at]
        if (title := _RUN_IN_TITLE.match(line.text)) and (title[0].isupper() or line.bold_chars):
            return title[0]
        if at == 0 or book.lines[at - 1].block != line.block:
            break
    return ""


def _is_overland(book: BookLines, run: Run) -> bool:
    """Whether the run is headed like "Wilderness Encounters". Never true of hexes, which are always places."""
    return not run.first.is_hex and {"overland", "other_list"} <= meanings(_what_precedes(book, run)[0])


def _follows_dice_table(book: BookLines, run: Run, first_name: str) -> bool:
    """Whether the run's first entry repeats the first row of a table, on its page or the one before, under a die."""
    if not first_name or run.first.label != "1":
        return False
    for at in range(book.lines_on(book.page_of[run.start] - 1).start, run.start):
        text = book.lines[at].text
        is_first_row = text[0] == "1" and fold(text[1:].lstrip(".:) ")).startswith(fold(first_name))
        if is_first_row and _DIE.search(book.opening(max(at - 3, 0), at)):
            return True
    return False
