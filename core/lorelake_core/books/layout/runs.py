"""Step 3: chains candidates of one form and type style into ascending runs."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, takewhile

from lorelake_core.books.keys.key import Key
from lorelake_core.books.layout.candidates import Candidate, inline_candidates
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.vocabulary.meanings import PLACE, meanings

_WIDEST_SKIP = 4  # keys that a book may leave out in a row, or that OCR may lose
_FARTHEST_NEXT_KEY_PAGES = 8
_MOST_OPEN_RUNS = 12
_LONGEST_ROW_CHARS = 150
_FEWEST_INLINE_KEYS = 4
_PLURAL = re.compile(r"(?i)[^\d:(.,]{2,40}(?:s|men|folk)\s*(?:$|[:(.,])")
_STATISTICS = re.compile(r"\b(?:AC|HD|HP|hp|RK|TW|CA|DV|DG|PV|Armou?r Class|Hit Dice):? \d")
_INLINE_LEAD = re.compile(r"(?:^|:\s*)\(?1[.):]\s?[A-ZÀ-Þ]")


@dataclass(eq=False, slots=True)
class Run:
    """Candidates that form one list."""

    members: list[Candidate]  # in key order, which on a crowded page need not be reading order

    @property
    def keys(self) -> list[Key]:
        return [key for member in self.members for key in member.keys]

    @property
    def first(self) -> Key:
        return self.members[0].keys[0]

    @property
    def last(self) -> Key:
        return self.members[-1].keys[-1]

    @property
    def start(self) -> int:
        return min([member.at for member in self.members])

    @property
    def end(self) -> int:
        return max([member.at for member in self.members])

    @property
    def is_keyed(self) -> bool:
        return self.first.alphabet != "name"

    def is_sibling_of(self, other: "Run") -> bool:
        """Whether two runs are series of one key: A1, A2 and E1, E2 in one type style, or 4, 5 and 4a, 4b."""
        if self.first.part and self.first.series == other.first.series:
            return any(key.number == self.first.number for key in other.keys)
        is_lettered = self.first.series[:1].isalpha() and other.first.series[:1].isalpha()
        return is_lettered and self.members[0].style == other.members[0].style


def find_runs(book: BookLines, candidates: list[Candidate]) -> list[Run]:
    """All keyed runs. A candidate that chains with nothing is a run of one."""
    groups: dict[object, list[Candidate]] = defaultdict(list)
    counts = []
    for candidate in candidates:
        key = candidate.keys[0]
        # Authors mix dots and colons, but a number with neither may be a count, as in "6 Orcs".
        is_bare = candidate.form.endswith("_") and not candidate.has_key_word
        if is_bare and _counts_creatures(book, candidate):
            counts.append(Run([candidate]))  # it can still fill a gap
        else:
            groups[key.sequence, candidate.style, is_bare, candidate.has_key_word].append(candidate)
    runs = [run for group in groups.values() for run in _join_scattered(book, _chain(book, group))]
    return _fill_gaps(book, _join_interleaved(runs) + counts) + _inline_runs(book)


def _counts_creatures(book: BookLines, candidate: Candidate) -> bool:
    """Whether the line is like "4 Troglodytes": a number and a plural that is no place, over game statistics."""
    name = _PLURAL.match(candidate.rest)
    if not name or not candidate.keys[0].label.isdigit() or meanings(name[0]) & PLACE:
        return False
    return bool(_STATISTICS.search(book.opening(candidate.at, candidate.at + 4)))


def _chain(book: BookLines, group: list[Candidate]) -> list[Run]:
    """Give each candidate to the run it follows best. Several stay open, as a table can sit inside an entry."""
    runs: list[Run] = []
    recent: list[Run] = []
    for place, candidate in enumerate(group):
        upcoming = list(takewhile(lambda other: other.keys[0].number > 1, group[place + 1 : place + 4]))
        going_back = 0.4 if not recent or _has_short_entries(book, recent[0]) else 3
        costs = [(_cost(book, run, candidate, upcoming), age) for age, run in enumerate(recent)]
        possible = [(cost + min(age, 1) * going_back + 0.1 * age, age) for cost, age in costs if cost is not None]
        if possible:
            run = recent.pop(min(possible)[1])
            run.members.append(candidate)
        else:
            run = Run([candidate])
            runs.append(run)
        recent = [run, *recent[:_MOST_OPEN_RUNS]]
    return runs


def _has_short_entries(book: BookLines, run: Run) -> bool:
    """Whether the run could be a table, after which an earlier run goes on."""
    length = book.chars_between(run.members[0].at, run.members[-1].at)
    return length <= _LONGEST_ROW_CHARS * (len(run.members) - 1)


def _cost(book: BookLines, run: Run, candidate: Candidate, upcoming: list[Candidate]) -> float | None:
    """How poorly the candidate follows the run, or None if it cannot."""
    previous, last, key = run.members[-1], run.last, candidate.keys[0]
    pages = book.page_of[candidate.at] - book.page_of[previous.at]
    if key <= last or pages > _FARTHEST_NEXT_KEY_PAGES:
        return None
    if run.first.is_hex:
        return 0 if len(key.label) == len(last.label) else None
    skipped = max(0, key.number - last.number - 1)
    if skipped > _WIDEST_SKIP or (skipped and pages > 2):
        return None
    if skipped and any(other.keys[0].number == last.number + 1 for other in upcoming):
        return None  # the key that is due comes soon, so this one is a cross-reference or out of order
    is_aligned = abs(book.lines[previous.at].x0 - book.lines[candidate.at].x0) < 2
    if (previous.form != candidate.form) and (skipped or pages > 1) and not book.stands_out(candidate.at):
        return None
    return 2 * skipped + (previous.form != candidate.form) + 0.5 * (not is_aligned) + 0.2 * pages


def _join_scattered(book: BookLines, runs: list[Run]) -> list[Run]:
    """Join runs that are pieces of one sequence, as are boxes scattered over a map."""
    joined: list[Run] = []
    by_page: dict[int, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.first, run.start)):
        pages = {book.page_of[member.at] for member in run.members}
        page = book.page_of[run.members[0].at]
        near = (host for other in (page - 1, page, page + 1) for host in by_page[other])
        hosts = (host for host in near if _is_piece_of(book, run, host))
        if host := min(hosts, key=lambda host: abs(host.end - run.start), default=None):
            host.members = sorted(host.members + run.members, key=lambda member: member.keys[0])
        else:
            joined.append(host := run)
        for page in pages:
            by_page[page].append(host)
    return joined


def _is_piece_of(book: BookLines, piece: Run, host: Run) -> bool:
    if not host.first < piece.first or piece.first.number > host.last.number + 2:
        return False
    page = book.page_of[piece.members[0].at]
    before = [member for member in host.members if member.keys[0] < piece.first][-1]
    if abs(page - book.page_of[before.at]) > 1 or before.form != piece.members[0].form:
        return False
    return set(host.keys).isdisjoint(piece.keys)


def _join_interleaved(runs: list[Run]) -> list[Run]:
    """Join runs in different type that fill each other's gaps in order, as 1, 3, 4, 7 and 2, 5, 6 do."""
    ordered = sorted(runs, key=lambda run: run.start)
    starts = [run.start for run in ordered]
    joined: set[Run] = set()
    for run in ordered:
        if run in joined or len(run.keys) > run.last.number - run.first.number:
            continue
        for other in ordered[bisect_left(starts, run.start + 1) : bisect_left(starts, run.end)]:
            if len(other.members) <= 2 or other in joined or _sequence(other) != _sequence(run):
                continue
            members = sorted(run.members + other.members, key=lambda member: member.at)
            if all(a.keys[-1] < b.keys[0] for a, b in pairwise(members)):
                run.members = members
                joined.add(other)
    return [run for run in runs if run not in joined]


def _sequence(run: Run) -> object:
    return run.first.sequence, run.members[0].form


def _fill_gaps(book: BookLines, runs: list[Run]) -> list[Run]:
    """Fill a run's gaps with keys that were set in other type by mistake, if they stand where they are due."""
    strays = sorted((run for run in runs if len(run.members) <= 2), key=lambda run: run.start)
    starts = [stray.start for stray in strays]
    adopted: set[Run] = set()
    for run in runs:
        if len(run.members) <= 2:
            continue
        for before, after in pairwise(list(run.members)):
            due = before.keys[-1]
            if after.keys[0].number - due.number < 2:
                continue
            for stray in strays[bisect_left(starts, before.at + 1) : bisect_left(starts, after.at)]:
                is_same_sequence = stray.first.sequence == due.sequence
                is_due = due.number < stray.first.number and stray.last.number < after.keys[0].number
                if is_same_sequence and is_due and stray not in adopted and book.opens_paragraph(stray.start):
                    adopted.add(stray)
                    run.members += stray.members
                    due = stray.last
        run.members.sort(key=lambda member: member.keys[0])
        for stray in strays[max(bisect_left(starts, run.start) - 3, 0) : bisect_left(starts, run.end) + 4]:
            if stray not in adopted and _is_first_or_last_key(book, stray, run):
                adopted.add(stray)
                run.members = sorted(run.members + stray.members, key=lambda member: member.keys[0])
    return [run for run in runs if run not in adopted]


def _is_first_or_last_key(book: BookLines, stray: Run, run: Run) -> bool:
    """Whether a stray extends the run by one key. With a neighbour on one side only, it must name a place too."""
    before, after = (stray, run) if stray.start < run.start else (run, stray)
    return (
        stray.first.sequence == run.first.sequence
        and after.first.number == before.last.number + 1
        and before.end < after.start
        and book.page_of[after.start] - book.page_of[before.end] <= 1
        and book.stands_out(stray.start) == book.stands_out(run.start)
        and book.opens_paragraph(stray.start)
        and bool(meanings(stray.members[0].rest[:30]) & PLACE)
    )


def _inline_runs(book: BookLines) -> list[Run]:
    """Runs of keys that are set as one paragraph: "Map key: 1. Gate 2. Yard 3. Well"."""
    runs = []
    for at, line in enumerate(book.lines):
        if "1" not in line.text or not _INLINE_LEAD.search(line.text):
            continue
        if not meanings(book.opening(max(at - 1, 0), at + 1)) & {"key_heading", "map"}:
            continue
        members: list[Candidate] = []
        for candidate in inline_candidates(book, at, min(at + 60, book.lines_on(book.page_of[at]).stop)):
            if candidate.keys[0].number == len(members) + 1 and candidate.at - (members[-1].at if members else at) < 6:
                members.append(candidate)
        if len(members) >= _FEWEST_INLINE_KEYS and 2 * sum(member.column > 0 for member in members) > len(members):
            runs.append(Run(members))
    return runs
