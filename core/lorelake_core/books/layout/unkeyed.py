"""Finds places that have a name and no key: whole lists of them, and single ones among keyed areas."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import log

from lorelake_core.books.grouping import split_between
from lorelake_core.books.keys.key import Key
from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.entries import Start
from lorelake_core.books.layout.level_headings import level_number
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.list_signs import is_under_town_heading
from lorelake_core.books.layout.model import Signs, clamp, ramp, score, share
from lorelake_core.books.layout.names import heading_text, tidy, wraps
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.vocabulary.meanings import PLACE, main_meanings, meanings, structure_words
from lorelake_core.text.folding import fold

_RUN_IN = re.compile(r"([^.:!?({]{3,45}?) ?(?:[({][^)}]*[)}])? ?(?:[:.!]|[-–—](?: |$))")
TITLES_ARE_PLACES = "+its titles are like those of places"
TITLES_LEFT_OUT = "-titles among its own were left out"
_FEWEST_PLACES = 3
_NEIGHBOURS = 3
_FARTHEST_NEXT_PAGES = 3
_LONGEST_NAME_WORDS = 8
_ENTRY_LINES = 10

# Titles in one type style, in reading order, each with its signs.
TitleGroup = list[tuple[Candidate, Signs]]


def find_titles(book: BookLines, keyed: list[Candidate]) -> list[Candidate]:
    """Each heading that has no key, on a line of its own or run into its paragraph."""
    keyed_lines = {candidate.at for candidate in keyed if not candidate.form.endswith("_")}
    titles = []
    for at, line in enumerate(book.lines):
        # Some display faces have only capitals, and their text may be stored in lower case.
        if (line.text[0].isupper() or (line.text[0].islower() and book.is_larger(at))) and at not in keyed_lines:
            name, form = _title_at(book, at)
            if (name := tidy(name)) and len(name.split()) <= _LONGEST_NAME_WORDS:
                titles.append(Candidate(at, 0, (Key("name", "", 1, label=name),), form, name, book.style(at)))
    return titles


def _title_at(book: BookLines, at: int) -> tuple[str, str]:
    line = book.lines[at]
    if at in book.heading_set:
        return "" if at and wraps(book, at - 1) else heading_text(book, at).partition("(")[0], "title"
    if line.bold_chars > 2 and book.opens_paragraph(at):
        return line.text[: line.bold_chars].partition("(")[0], "run-in title"
    opens = line.text[:4].isupper() or book.lines[at - 1].block != line.block
    if opens and (lead := _RUN_IN.match(line.text)) and book.opens_paragraph(at):
        if lead[1].isupper():
            return lead[1], "run-in title"
        if lead[0][-1] not in ".!" and len(lead[1].split()) <= 4:
            return lead[1], "plain title"
    return "", ""


def title_groups(book: BookLines, titles: Sequence[Candidate]) -> Iterator[TitleGroup]:
    """The stretches of titles that are set alike, and of which several name places."""
    alike = defaultdict(list)
    for title in titles if book.knows_language else ():
        alike[title.style, title.form].append(title)
    repeats = Counter(fold(title.rest) for title in titles)
    for group in alike.values():
        for near in split_between(group, lambda a, b: book.page_of[b.at] - book.page_of[a.at] > _FARTHEST_NEXT_PAGES):
            places = [place for place, title in enumerate(near) if meanings(title.rest) & {"storey", *PLACE}]
            if len(places) >= _FEWEST_PLACES:
                wanted = {other for place in places for other in range(place - _NEIGHBOURS, place + _NEIGHBOURS + 1)}
                yield list(_with_signs(book, near, sorted(wanted.intersection(range(len(near)))), repeats))


def _with_signs(
    book: BookLines, titles: list[Candidate], wanted: list[int], repeats: Counter[str]
) -> Iterator[tuple[Candidate, Signs]]:
    ends = [*(title.at for title in titles[1:]), len(book.lines)]
    texts = {
        place: book.opening(titles[place].at, ends[place], _ENTRY_LINES)[len(titles[place].rest) :] for place in wanted
    }
    is_place = {place: bool(main_meanings(titles[place].rest) & PLACE) for place in wanted}
    is_described = {place: bool(meanings(text) & {"scenery", "structure"}) for place, text in texts.items()}
    seen: set[str] = set()
    for place in wanted:
        title, text = titles[place], texts[place]
        in_name, in_text, name = meanings(title.rest), meanings(text), fold(title.rest)
        section = _section_of(book, title)
        near = [
            other
            for other in range(place - _NEIGHBOURS, place + _NEIGHBOURS + 1)
            if other in texts and other != place and _section_of(book, titles[other]) == section
        ]
        in_section = meanings(book.lines[section].text) if section is not None else frozenset()
        below = book.headings_between(title.at + 1 + wraps(book, title.at), title.at + 3)
        yield (
            title,
            {
                "+its main word is a place": is_place[place],
                "+its name has a word for a place": bool(in_name & PLACE),
                "+its name has a word for a room": bool(in_name & {"room", "cave", "corridor"}),
                "?its name is a storey's": level_number(title.rest) is not None,
                "-its name is a part of a book": bool(
                    in_name & {"chapter", "other_list", "map", "rules", "key_heading"} and not is_place[place]
                ),
                "-its name is something that one does": bool(re.match(r"\w+ing (?:the|with|to|a)\b|to ", name)),
                "-its name is a town's or a shop's": bool(in_name & {"town", "shop", "town_life"}),
                "-its name is repeated": ramp(repeats[name], 1, 3),
                "-its name has been used before": name in seen,
                "+its text describes a place": is_described[place],
                "+its text has many words for walls and doors": ramp(len(structure_words(text)), 0, 3),
                "+its text names places": bool(in_text & PLACE),
                "-its text speaks of rules": "rules" in in_text,
                "+it has much text": ramp(log(1 + len(text)), log(20), log(250)),
                "-a heading as large follows at once": any(
                    book.lines[at].size >= book.lines[title.at].size for at in below
                ),
                "+its neighbours name places": share(is_place[other] for other in near),
                "+its neighbours describe places": share(is_described[other] for other in near),
                "+places stand on both sides of it": all(
                    any(is_place[o] for o in near if (o < place) == side) for side in (True, False)
                ),
                "+its section is a site or a key": bool(in_section & {"site", "key_heading", "level", "storey"}),
                "-its section is about something else": bool(in_section & {"chapter", "other_list", "town", "rules"}),
                "+its page has a picture": ramp(
                    book.document.pages[book.page_of[title.at] - 1].picture_share, 0.02, 0.25
                ),
                "?it is in plain type": title.form == "plain title",
            },
        )
        seen.add(name)


def _section_of(book: BookLines, title: Candidate) -> int | None:
    """The nearest larger heading above the title, on its page or the few before."""
    start = book.lines_on(max(book.page_of[title.at] - _FARTHEST_NEXT_PAGES, 1)).start
    size = book.lines[title.at].size + 0.4
    return next((at for at in reversed(book.headings_between(start, title.at)) if book.lines[at].size > size), None)


def named_runs(
    book: BookLines, groups: Sequence[TitleGroup], weights: Mapping[str, float]
) -> Iterator[tuple[Run, Signs]]:
    """Lists of the titles that seem to be places, with the signs by which each is judged as a whole."""
    for group in groups:
        scores = {title: odds for title, signs in group if (odds := score(weights, signs)) > 0}
        for members in split_between(scores, partial(_is_new_list, book, [title for title, _ in group])):
            if len(members) >= _FEWEST_PLACES:
                run, names = Run(members), [meanings(title.rest) for title in members]
                yield (
                    run,
                    {
                        "?it has names but no keys": 1,
                        TITLES_ARE_PLACES: sum(clamp(scores[title], 4) for title in members) / len(members) / 4,
                        TITLES_LEFT_OUT: any(
                            run.start < title.at < run.end and title not in scores for title, _ in group
                        ),
                        "+it names many places": ramp(log(len(members)), log(3), log(10)),
                        "+it names rooms": share(found & {"room", "cave", "corridor", "entrance"} for found in names),
                        "+its named places fill much of the book": ramp(
                            book.chars_between(run.start, run.end) / book.chars_between(0, len(book.lines)), 0.02, 0.4
                        ),
                        "-it names a town's places": is_under_town_heading(book, run.start)
                        or any(found & {"shop", "town_life"} for found in names),
                    },
                )


def _is_new_list(book: BookLines, titles: list[Candidate], before: Candidate, title: Candidate) -> bool:
    others = sum(before.at < other.at < title.at for other in titles)
    return others > _NEIGHBOURS or book.page_of[title.at] - book.page_of[before.at] > _FARTHEST_NEXT_PAGES


def unkeyed_among(book: BookLines, titles: list[Candidate], keyed: list[Start]) -> list[Start]:
    """Rooms that the author left without a key, known by a heading set exactly like those of the keyed ones."""
    keyed = sorted((start for start in keyed if start.key), key=lambda start: start.at)
    lines = [start.at for start in keyed]
    found = []
    for title in titles:
        place = bisect_left(lines, title.at)
        if place == len(keyed) or title.form == "plain title" or not _is_room(book, title):
            continue
        after = keyed[place]
        neighbours = keyed[max(place - 4, 0) : place + 4]
        is_inside = place > 0 and book.page_of[after.at] - book.page_of[lines[place - 1]] <= 2 * _FARTHEST_NEXT_PAGES
        is_way_in = "entrance" in main_meanings(title.rest) and after.at - title.at < 40
        if (is_inside or is_way_in) and any(_is_set_like(book, title, s) for s in neighbours):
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
