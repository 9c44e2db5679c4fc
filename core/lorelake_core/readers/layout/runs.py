"""Step 3: chains candidates of one form and type style into ascending runs."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from lorelake_core.readers.layout.keys import Candidate, Key, inline_candidates
from lorelake_core.readers.layout.lines import Book
from lorelake_core.readers.layout.words import meanings

_WIDEST_SKIP = 4  # keys that a book may leave out in a row, or that OCR may lose
_FARTHEST_NEXT_KEY_PAGES = 8
_MOST_OPEN_RUNS = 12
_FEWEST_INLINE_KEYS = 4
_INLINE_LEAD = re.compile(r"(?:^|:\s*)\(?1[.):]\s?[A-ZÀ-Þ]")


@dataclass(eq=False, slots=True)
class Run:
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
        return min(member.at for member in self.members)

    @property
    def end(self) -> int:
        return max(member.at for member in self.members)

    @property
    def is_hex_grid(self) -> bool:
        """Hexes are keyed by column and row, as in 0304, so their keys ascend by leaps."""
        return len(self.first.label) == 4 and self.first.label.isdigit()


def find_runs(book: Book, candidates: list[Candidate]) -> list[Run]:
    """All runs, in reading order. A candidate that chains with nothing is a run of one."""
    groups: dict[object, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        key = candidate.keys[0]
        # Authors forget a dot now and then, but in plain type only the dot tells a key from a count.
        form = "" if book.stands_out(candidate.at) else candidate.form.endswith("_")
        groups[key.alphabet, key.series, candidate.style, form, candidate.form[0].isalpha()].append(candidate)
    runs = [run for group in groups.values() for run in _join_scattered(book, _chain(book, group))]
    runs = _adopt_strays(book, runs) + _inline_runs(book)
    return sorted(runs, key=lambda run: run.start)


def _chain(book: Book, group: list[Candidate]) -> list[Run]:
    """Give each candidate to the run it follows best. Several stay open, as a table can sit inside an entry."""
    runs: list[Run] = []
    recent: list[Run] = []
    for place, candidate in enumerate(group):
        upcoming = group[place + 1 : place + 4]
        costs = [(_cost(book, run, candidate, upcoming), age) for age, run in enumerate(recent)]
        possible = [(cost + min(age, 3) * 0.4, age) for cost, age in costs if cost is not None]
        if possible:
            run = recent.pop(min(possible)[1])
            run.members.append(candidate)
        else:
            run = Run([candidate])
            runs.append(run)
        recent = [run, *recent[:_MOST_OPEN_RUNS]]
    return runs


def _cost(book: Book, run: Run, candidate: Candidate, upcoming: list[Candidate]) -> float | None:
    """How poorly the candidate follows the run, or None if it cannot."""
    previous, last, key = run.members[-1], run.last, candidate.keys[0]
    pages = book.page_of[candidate.at] - book.page_of[previous.at]
    if key.rank <= last.rank or pages > _FARTHEST_NEXT_KEY_PAGES:
        return None
    if run.is_hex_grid:
        return 0 if len(key.label) == len(last.label) else None
    skipped = max(0, key.number - last.number - 1)
    if skipped > _WIDEST_SKIP or (skipped and pages > 2):
        return None
    if skipped and any(other.keys[0].number == last.number + 1 for other in upcoming[:1]):
        return None  # the key that is due comes next, so this one is a cross-reference or out of order
    is_aligned = abs(book.lines[previous.at].x0 - book.lines[candidate.at].x0) < 2
    if (previous.form != candidate.form) and (skipped or pages > 1) and not book.stands_out(candidate.at):
        return None
    return 2 * skipped + (previous.form != candidate.form) + 0.5 * (not is_aligned) + 0.2 * pages


def _join_scattered(book: Book, runs: list[Run]) -> list[Run]:
    """Join runs that are pieces of one sequence, as are boxes scattered over a map."""
    joined: list[Run] = []
    for run in sorted(runs, key=lambda run: (run.first.rank, run.start)):
        hosts = (host for host in joined if _is_piece_of(book, run, host)) if run.first.rank > (1, "") else ()
        if host := min(hosts, key=lambda host: abs(host.end - run.start), default=None):
            host.members = sorted(host.members + run.members, key=lambda member: member.keys[0].rank)
        else:
            joined.append(run)
    return joined


def _is_piece_of(book: Book, piece: Run, host: Run) -> bool:
    if not host.first.rank < piece.first.rank or piece.first.number > host.last.number + 2:
        return False
    page = book.page_of[piece.members[0].at]
    if not book.page_of[host.members[0].at] - 1 <= page <= book.page_of[host.members[-1].at] + 1:
        return False
    before = [member for member in host.members if member.keys[0].rank < piece.first.rank][-1]
    if abs(page - book.page_of[before.at]) > 1 or before.form != piece.members[0].form:
        return False
    return {key.rank for key in host.keys}.isdisjoint(key.rank for key in piece.keys)


def _adopt_strays(book: Book, runs: list[Run]) -> list[Run]:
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
                is_same_sequence = (stray.first.alphabet, stray.first.series) == (due.alphabet, due.series)
                is_due = due.number < stray.first.number and stray.last.number < after.keys[0].number
                if is_same_sequence and is_due and stray not in adopted and book.opens_paragraph(stray.start):
                    adopted.add(stray)
                    run.members += stray.members
                    due = stray.last
        run.members.sort(key=lambda member: member.keys[0].rank)
    return [run for run in runs if run not in adopted]


def _inline_runs(book: Book) -> list[Run]:
    """Keys set as one paragraph: "Map key: 1. Gate 2. Yard 3. Well"."""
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
