"""Turns the lists that were taken into the places where areas begin."""

from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.entries import Start
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.names import area_name
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.layout.unkeyed import unkeyed_among


def find_starts(book: BookLines, runs: list[Run], titles: list[Candidate]) -> list[Start]:
    """Where each area begins, list by list. Lists that interleave, such as A1, E1, E2, A2, count as one."""
    lists: list[list[Start]] = []
    together: list[Run] = []
    for number, run in enumerate(runs):
        starts = [
            Start(member.at, member.column, area_name(book, member), key if run.is_keyed else None, number)
            for member in run.members
            for key in member.keys
        ]
        if any(run.start < other.end and run.is_sibling_of(other) for other in together):
            starts = [start._replace(list_number=lists[-1][0].list_number) for start in starts]
            lists[-1] = sorted(lists[-1] + starts, key=lambda start: start.at)
            together.append(run)
        else:
            lists.append(starts)
            together = [run]
    keyed = [start for starts in lists for start in starts]
    used, by_number = {start.at for start in keyed}, {starts[0].list_number: starts for starts in lists}
    for unkeyed in unkeyed_among(book, [title for title in titles if title.at not in used], keyed):
        starts = by_number[unkeyed.list_number]
        starts.insert(next(place for place, start in enumerate(starts) if start.at > unkeyed.at), unkeyed)
    return [start for starts in lists for start in starts]
