"""Finds each area's entry on its page, whoever read the book."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from lorelake_core.books.keys.key import is_same_key, parse_key
from lorelake_core.books.layout.candidates import Candidate, find_candidates, inline_candidates
from lorelake_core.books.layout.entries import Entry, Position, Start, cut_entries, ended_at
from lorelake_core.books.layout.level_headings import level_number
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.survey.index import SurveyArea, SurveyIndex
from lorelake_core.books.survey.windows import WindowAnswer
from lorelake_core.books.vocabulary.meanings import words_of


def locate_entries(book: BookLines, index: SurveyIndex, answers: Iterable[WindowAnswer]) -> dict[str, Entry]:
    """The entry of each area of the index that is printed, by `dungeon_id/level/key`."""
    areas = {
        f"{dungeon.id}/{level.number}/{area.key}": area
        for dungeon in index.dungeons
        for level in dungeon.levels
        for area in level.areas
    }
    recorded: dict[tuple[str, str, int], list[Entry]] = defaultdict(list)
    for answer in answers:
        for one in answer.evidence.get("entries", ()):
            if "start" in one:  # a released lake's answers hold the text instead
                entry = Entry(tuple(one["start"]), tuple(one["end"]), one["name"], tuple(one["box"]))
                recorded[one["key"], one["name"], one["page"]].append(entry)
    entries = {}
    for area_id, area in areas.items():
        if same := recorded.get((area.label, area.name, min(area.source_pages, default=0))):
            entries[area_id] = same.pop(0)
    if len(entries) < len(areas):
        entries = _search_pages(book, index, areas) | entries
    return {area_id: entries[area_id] for area_id in areas if area_id in entries}


def _search_pages(book: BookLines, index: SurveyIndex, areas: dict[str, SurveyArea]) -> dict[str, Entry]:
    """Find each area's entry on its pages. They are sought together, since each ends where another starts."""
    by_page: dict[int, list[Candidate]] = defaultdict(list)
    candidates = find_candidates(book)
    for candidate in candidates:
        by_page[book.page_of[candidate.at]].append(candidate)
    starts: dict[str, Start] = {}
    used: set[tuple[str, int]] = set()
    previous = -1
    levels: dict[str, int] = defaultdict(count().__next__)  # a number for each
    for area_id, area in areas.items():
        choices = [
            (_fit(book, area, at, column) + 2 * has_key + (at >= previous), -at, column)
            for page in area.source_pages
            for (at, column), has_key in _possible_starts(book, area, page, by_page[page]).items()
            if (area.label, at) not in used
        ]
        if choices:
            _, negated, column = max(choices)
            previous = -negated
            used.add((area.label, previous))
            starts[area_id] = Start(previous, column, area.name, None, levels[area_id.rpartition("/")[0]])
    cut = cut_entries(book, [*starts.values(), *_unindexed_starts(candidates, starts.values())])
    for heading in _level_headings(book, index, starts):
        cut = [ended_at(book, found, heading) for found in cut]
    return {
        area_id: found.entry if found.page == min(areas[area_id].source_pages) else found.entry._replace(box=None)
        for area_id, found in zip(starts, cut, strict=False)
    }


def _level_headings(book: BookLines, index: SurveyIndex, starts: dict[str, Start]) -> Iterator[int]:
    """The line that announces each site or level. In plain type it would pass for a part of the entry before."""
    lines = sorted(start.at for start in starts.values())
    for dungeon in index.dungeons:
        name = words_of(dungeon.name)
        for level in dungeon.levels:
            own = (starts.get(f"{dungeon.id}/{level.number}/{area.key}") for area in level.areas)
            first = min((start.at for start in own if start), default=0)
            if not (earlier := bisect_left(lines, first)):
                continue
            for at in filter(book.opens_paragraph, reversed(range(lines[earlier - 1] + 1, first))):
                text = book.lines[at].text
                is_named = bool(name) and level is dungeon.levels[0] and _opens_with(text, name)
                is_heading = book.stands_out(at) or len(words_of(text.partition(":")[0])) <= len(name) + 1
                if is_heading and (is_named or level_number(text) == level.number):
                    yield at
                    break


def _unindexed_starts(candidates: list[Candidate], starts: Iterable[Start]) -> Iterator[Start]:
    """Printed keys that follow a found one but have no area in the index. They still end the entry before."""
    taken = {(start.at, start.column) for start in starts}
    last: Candidate | None = None
    for candidate in candidates:
        if candidate.position in taken:
            last = candidate
        elif last and (candidate.form, candidate.style) == (last.form, last.style):
            before, after = last.keys[-1], candidate.keys[0]
            if after.series == before.series and after.number == before.number + 1:
                yield Start(candidate.at, candidate.column, "", None, -candidate.at)
                last = None


def _possible_starts(book: BookLines, area: SurveyArea, page: int, candidates: list[Candidate]) -> dict[Position, bool]:
    """Lines of the page that open with the area's key or name, else its key within a line; true if it is the key."""
    lines = book.lines_on(page)

    def with_key(among: Iterable[Candidate]) -> dict[Position, bool]:
        return {
            found.position: True for found in among if any(is_same_key(one.label, area.label) for one in found.keys)
        }

    # A key such as `A` is no name: it would match any sentence that starts with the word.
    name = words_of(area.name or ("" if parse_key(area.label) else area.label))
    named = {
        (at, 0): False for at in lines if name and at not in book.map_lines and _opens_with(book.lines[at].text, name)
    }
    return named | (with_key(candidates) or with_key(inline_candidates(book, lines.start, lines.stop)))


def _opens_with(text: str, name: list[str]) -> bool:
    """Whether the text opens with the name, allowing one word before it, such as a key's letter or "Room"."""
    words = words_of(text)
    return name in (words[: len(name)], words[1 : len(name) + 1])


def _fit(book: BookLines, area: SurveyArea, at: int, column: int) -> float:
    """Score a line as the area's heading: high if it has the name and stands out, lower for a row or a reference."""
    text = book.opening(at, at + 2)[column:]
    name = set(words_of(area.name))
    name_share = len(name.intersection(words_of(text))) / len(name) if name else 0
    return 4 * name_share + 2 * book.stands_out(at) + book.opens_paragraph(at)
