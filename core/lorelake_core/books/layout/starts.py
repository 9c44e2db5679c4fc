"""Turns the lists that were taken into the places where areas begin."""

from bisect import bisect_left
from collections.abc import Iterator

from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.entries import Start
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import area_name
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.layout.unkeyed import unkeyed_among
from lorelake_core.books.layout.weighing import OVERLAND, Verdict
from lorelake_core.books.vocabulary.meanings import main_meanings, meanings

_MOST_SITES_IN_A_LIST = 30
_OPENING_LINES = 6


def find_starts(book: BookLines, verdicts: list[Verdict], titles: list[Candidate]) -> list[Start]:
    """Where each area begins, list by list. Lists that interleave, such as A1, E1, E2, A2, count as one."""
    runs = [verdict.run for verdict in verdicts if verdict.is_taken]
    overland = [verdict.run for verdict in verdicts if OVERLAND in verdict.signs]
    lists: list[list[Start]] = []
    together: list[Run] = []
    for place, run in enumerate(runs):
        interleaves = any(run.start < other.end and run.is_sibling_of(other) for other in together)
        if not interleaves:
            lists.append([])
            together = []
        together.append(run)
        lists[-1] += [
            Start(member.at, member.column, area_name(book, member), key if run.is_keyed else None, len(lists) - 1)
            for member in run.members
            for key in member.keys
        ]
        if interleaves:
            lists[-1].sort(key=lambda start: start.at)
        elif name := _host_name(book, run, overland, runs[max(place - _MOST_SITES_IN_A_LIST, 0) : place]):
            lists[-1][0] = lists[-1][0]._replace(site_name=name)
    keyed = [start for starts in lists for start in starts]
    used = {start.at for start in keyed}
    for unkeyed in unkeyed_among(book, [title for title in titles if title.at not in used], keyed):
        starts = lists[unkeyed.list_number]
        starts.insert(next(place for place, start in enumerate(starts) if start.at > unkeyed.at), unkeyed)
    for run in overland:
        for entry in _single_rooms(book, run, sorted(used)):
            name = area_name(book, entry)
            place = sum(starts[0].at < entry.at for starts in lists)
            lists.insert(place, [Start(entry.at, 0, name, None, len(lists), name)])
    return [start for starts in lists for start in starts]


def _host_name(book: BookLines, run: Run, overland: list[Run], earlier: list[Run]) -> str:
    """The name of the entry that holds this whole list, if that entry is a site: "6. Ogre Cave" over C1 to C9."""
    for outer in overland + earlier:
        if not (run.is_keyed and outer.is_keyed and outer.start < run.start and run.end < outer.end):
            continue
        host = max((member for member in outer.members if member.at < run.end), key=lambda member: member.at)
        name = area_name(book, host)
        if host.at < run.start and not run.is_sibling_of(outer):
            return name if outer in overland or "site" in main_meanings(name) else ""
    return ""


def _single_rooms(book: BookLines, overland: Run, keyed: list[int]) -> Iterator[Candidate]:
    """Overland entries that are one-room sites: named like a site, with an entrance and no key of their own."""
    ends = [*(member.at for member in overland.members[1:]), overland.end + _OPENING_LINES]
    for entry, end in zip(overland.members, ends, strict=True):
        has_own_key = bisect_left(keyed, entry.at) < bisect_left(keyed, end)
        has_way_in = meanings(book.opening(entry.at, end, _OPENING_LINES)) & {"entrance", "door"}
        if not has_own_key and has_way_in and "site" in main_meanings(area_name(book, entry)):
            yield entry
