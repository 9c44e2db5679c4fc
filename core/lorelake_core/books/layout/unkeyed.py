"""Finds places that have a name and no key: whole lists of them, and single ones among keyed areas."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from lorelake_core.books.keys.key import Key
from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.entries import Start
from lorelake_core.books.layout.lines import BookLines, Style
from lorelake_core.books.layout.names import heading_text, tidy, wraps
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.layout.sites import level_number
from lorelake_core.books.vocabulary.meanings import PLACE, main_meanings, meanings, word_meanings, words_of
from lorelake_core.text.folding import fold

_RUN_IN = re.compile(r"([A-ZÀ-Þ][^.:!?(]{2,40})(?:\([^)]*\))?[.:]")
_FEWEST_PLACES = 3
_MOST_OTHERS_IN_A_ROW = 3
_FARTHEST_NEXT_PAGES = 3
_LONGEST_NAME_WORDS = 6
_SHORTEST_ENTRY_CHARS = 60


def find_titles(book: BookLines, keyed: list[Candidate]) -> list[Candidate]:
    """Each heading that has no key, on a line of its own or run into its paragraph."""
    keyed_lines = {candidate.at for candidate in keyed if not candidate.form.endswith("_")}
    titles = []
    for at, line in enumerate(book.lines):
        if not line.text[0].isupper() or at in keyed_lines:
            continue
        if at in book.heading_set:
            name, form = ("" if at and wraps(book, at - 1) else heading_text(book, at).partition("(")[0]), "title"
        elif (line.bold_chars or line.text[:4].isupper()) and (lead := _RUN_IN.match(line.text)):
            is_marked = 0 <= lead.end() - line.bold_chars + 1 <= 2 or lead[1].isupper()
            name, form = (lead[1] if is_marked and book.opens_paragraph(at) else ""), "run-in title"
        else:
            continue
        if (name := tidy(name)) and len(name.split()) <= _LONGEST_NAME_WORDS:
            titles.append(Candidate(at, 0, (Key("name", "", 1, label=name),), form, name, book.style(at)))
    return titles


def named_runs(book: BookLines, titles: list[Candidate]) -> list[Run]:
    """Lists of titles in one type style that mostly name places."""
    alike: dict[tuple[Style, str], list[Candidate]] = defaultdict(list)
    for title in titles:
        alike[title.style, title.form].append(title)
    runs = []
    for group in alike.values():
        for stretch in _stretches(book, group):
            members = _without_repeats([title for title in stretch if _is_entry(book, title)])
            if sum(map(_names_place, members)) >= _FEWEST_PLACES:
                runs.append(Run(members))
    return runs


def unkeyed_among(book: BookLines, titles: list[Candidate], keyed: list[Start]) -> list[Start]:
    """Rooms that the author left without a key, known by a heading set exactly like those of the keyed ones."""
    keyed = sorted((start for start in keyed if start.key), key=lambda start: start.at)
    lines = [start.at for start in keyed]
    found = []
    for title in titles:
        place = bisect_left(lines, title.at)
        if place == len(keyed) or lines[place] == title.at or not _is_room(book, title):
            continue
        after = keyed[place]
        neighbours = keyed[max(place - 4, 0) : place + 4]
        is_inside = place > 0 and book.page_of[after.at] - book.page_of[lines[place - 1]] <= 2 * _FARTHEST_NEXT_PAGES
        is_way_in = "entrance" in main_meanings(title.rest) and after.at - title.at < 40
        if (
            (is_inside or is_way_in)
            and _is_entry(book, title)
            and any(_is_set_like(book, title, s) for s in neighbours)
        ):
            found.append(Start(title.at, 0, title.rest, None, after.list_number))
    return found


def _is_set_like(book: BookLines, title: Candidate, keyed: Start) -> bool:
    if book.is_scanned(title.at):
        return title.form == "run-in title" or book.lines[title.at].text.endswith(":")
    is_alike = book.style(keyed.at) == title.style and keyed.name.isupper() == title.rest.isupper()
    return is_alike and (keyed.at in book.heading_set) == (title.form == "title")


def _is_room(book: BookLines, title: Candidate) -> bool:
    """Whether a title names a room of its own. An entry's parts ("Pit", "Alcove") seldom say "Room" or have a door."""
    name, found = title.rest, main_meanings(title.rest)
    if len(name.split()) > 3 or name[-1] == "s":
        return False
    first_words = book.opening(title.at, title.at + 1 + (title.form == "title"))
    return bool(found & {"any_room", "entrance"}) or ("room" in found and "door" in meanings(first_words))


def _names_place(title: Candidate) -> bool:
    words = words_of(title.rest)
    if not words or (len(words) > 1 and words[0].endswith("ing") and words[1] in ("the", "with", "to")):
        return False  # "Entering the Cellar" is something that the party does
    found = main_meanings(title.rest) | word_meanings(words[0]) & {"any_room"}
    return bool(found & PLACE) and level_number(title.rest) is None


def _stretches(book: BookLines, titles: list[Candidate]) -> Iterator[list[Candidate]]:
    """Split titles into lists that start and end with a place, each within one section of the book."""
    stretch: list[Candidate] = []
    others: list[Candidate] = []
    for title in titles:
        if stretch and (len(others) > _MOST_OTHERS_IN_A_ROW or _is_new_section(book, (others or stretch)[-1], title)):
            yield stretch + _trailing_place(book, others)
            stretch, others = [], []
        if _names_place(title):
            stretch += [*others, title]
            others = []
        elif stretch and _is_entry(book, title):
            others.append(title)
    yield stretch + _trailing_place(book, others)


def _trailing_place(book: BookLines, others: list[Candidate]) -> list[Candidate]:
    """The title after a list's last place name, if its text describes a place too."""
    return [
        title
        for title in others[:1]
        if {"scenery"} < meanings(book.opening(title.at, title.at + 6)) & {"scenery", *PLACE}
    ]


def _is_new_section(book: BookLines, before: Candidate, title: Candidate) -> bool:
    if book.page_of[title.at] - book.page_of[before.at] > _FARTHEST_NEXT_PAGES:
        return True
    for at in book.headings_between(before.at + 1, title.at):
        text = book.lines[at].text
        is_above = book.is_larger(at) and book.lines[at].size > book.lines[title.at].size + 0.4
        is_sidebar = meanings(text) & {"other_list", "map"} or (at and wraps(book, at - 1))
        if is_above and not is_sidebar and level_number(text) is None:
            return True
    return False


def _is_entry(book: BookLines, title: Candidate) -> bool:
    """Whether the title has text of its own, and is not that of a level, a map or a part of the book."""
    found = meanings(title.rest)
    if level_number(title.rest) is not None or (found & {"chapter", "other_list", "map"} and not _names_place(title)):
        return False
    for at in book.headings_between(title.at + 1 + wraps(book, title.at), title.at + 4):
        if book.lines[at].size >= book.lines[title.at].size and not book.is_scanned(at):
            return book.chars_between(title.at, at) >= _SHORTEST_ENTRY_CHARS
    return True


def _without_repeats(titles: list[Candidate]) -> list[Candidate]:
    first: dict[str, Candidate] = {}
    for title in titles:
        first.setdefault(fold(title.rest), title)
    return list(first.values())
