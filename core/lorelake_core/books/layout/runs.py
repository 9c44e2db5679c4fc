"""Step 3: chains the candidates into lists, by choosing the best set of links from each key to a next one."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lorelake_core.books.keys.key import Key
from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.model import Signs, ramp, score

# These three only bound the search.
_WIDEST_SKIP = 5
_FARTHEST_PAGES = 8
_NEAREST_OPTIONS = 3
_LEAST_BID = 0.02
_TITLE_SCALE = 1.5  # "Level 0" in type this much larger heads the list after it, and is no part of it


@dataclass(eq=False)
class Run:
    """Candidates that form one list."""

    members: list[Candidate]  # in key order, which on a crowded page need not be reading order

    @cached_property
    def keys(self) -> list[Key]:
        return [key for member in self.members for key in member.keys]

    @cached_property
    def lines(self) -> list[int]:
        """The members' lines, in reading order."""
        return sorted(member.at for member in self.members)

    @property
    def first(self) -> Key:
        return self.keys[0]

    @property
    def last(self) -> Key:
        return self.keys[-1]

    @property
    def start(self) -> int:
        return self.lines[0]

    @property
    def end(self) -> int:
        return self.lines[-1]

    @property
    def is_keyed(self) -> bool:
        return self.first.alphabet != "name"

    @property
    def is_inline(self) -> bool:
        """Whether its keys are set as one paragraph."""
        return self.members[0].form == "inline"

    @property
    def setting(self) -> tuple[object, ...]:
        """What lists that are typeset alike have in common."""
        middle = self.members[len(self.members) // 2]
        return middle.style, middle.form

    def is_sibling_of(self, other: "Run") -> bool:
        """Whether two runs are series of one key: A1, A2 and E1, E2 in one type style, or 4, 5 and 4a, 4b."""
        if self.first.part and self.first.series == other.first.series:
            return any(key.number == self.first.number and not key.part for key in other.keys)
        is_lettered = self.first.series[:1].isalpha() and other.first.series[:1].isalpha()
        return is_lettered and self.first.series != other.first.series and self.setting == other.setting


class Link(NamedTuple):
    """That one candidate may be the entry after another. Both are indexes into the candidates."""

    earlier: int
    later: int
    signs: Signs


def find_runs(candidates: Sequence[Candidate], links: Sequence[Link], weights: Mapping[str, float]) -> list[Run]:
    """All keyed runs, in reading order. A candidate that links with nothing is a run of one."""
    following = _best_matching(links, weights)
    runs = []
    for index in set(range(len(candidates))).difference(following.values()):
        members = [candidates[index]]
        while index in following:
            index = following[index]
            members.append(candidates[index])
        runs.append(Run(members))
    return sorted(runs, key=lambda run: (run.start, run.first))


def _best_matching(links: Sequence[Link], weights: Mapping[str, float]) -> dict[int, int]:
    """The links with the greatest total score in which no candidate has two before it or two after, by auction."""
    offers = defaultdict(list)
    for earlier, later, signs in links:
        if (value := score(weights, signs)) > 0:
            offers[earlier].append((value, later))
    prices: defaultdict[int, float] = defaultdict(float)
    holders: dict[int, int] = {}
    bidders = deque(offers)
    while bidders:
        bidder = bidders.popleft()
        gains = [(value - prices[later], later) for value, later in offers[bidder]]
        (best, later), (second, _), *_ = sorted([*gains, (0, -1), (0, -1)], reverse=True)
        if best > 0:
            prices[later] += best - second + _LEAST_BID
            if later in holders:
                bidders.append(holders[later])
            holders[later] = bidder
    return {earlier: later for later, earlier in holders.items()}


def find_links(book: BookLines, candidates: Sequence[Candidate]) -> list[Link]:
    """Every link that is worth weighing."""
    return list(_LinkFinder(book, candidates).links())


class _LinkFinder:
    def __init__(self, book: BookLines, candidates: Sequence[Candidate]) -> None:
        self.book, self.candidates = book, candidates
        self.by_number: defaultdict[object, list[int]] = defaultdict(list)
        self.alike: defaultdict[object, list[int]] = defaultdict(list)
        for index, candidate in enumerate(candidates):
            key = candidate.keys[0]
            self.by_number[key.sequence, key.number].append(index)
            self.alike[key.sequence, candidate.style, candidate.form].append(index)
        self.on_page = Counter(map(self._mark_on_page, candidates))
        # Of each candidate, those that are set like it, and its place among them.
        self.peers = {index: (group, place) for group in self.alike.values() for place, index in enumerate(group)}

    def links(self) -> Iterator[Link]:
        for index, candidate in enumerate(self.candidates):
            last, page = candidate.keys[-1], self.book.page_of[candidate.at]
            for other in sorted(self._options(index, last)):
                later = self.candidates[other]
                is_in_reach = -1 <= self.book.page_of[later.at] - page <= _FARTHEST_PAGES
                is_title = candidate.word != later.word and candidate.style.size > _TITLE_SCALE * later.style.size > 0
                if is_in_reach and not is_title and last < later.keys[0] and later.position != candidate.position:
                    yield Link(index, other, self._signs(index, other))

    def _options(self, index: int, last: Key) -> set[int]:
        group, place = self.peers[index]
        options = set(group[place + 1 : place + 2])
        has_next = any(self.candidates[other].keys[0].follows(last) for other in options)
        # A missing key is looked past only where the next line of the same type is not simply the next key.
        for step in range(2 if has_next else _WIDEST_SKIP + 2):
            same = self.by_number.get((last.sequence, last.number + step), [])
            after = bisect_right(same, index)
            options.update(same[max(after - 1, 0) : after + (_NEAREST_OPTIONS if step == 1 else 1)])
            if step == 1 and not has_next:
                options.update([other for other in same[after:] if self.peers[other][0] is group][:2])
                options.update([other for other in same[:after] if self.peers[other][0] is group][-1:])
        return options

    def _gap(self, index: int, direction: int) -> int | None:
        """How many characters lie between a candidate and its like on one side, if that is the neighbouring key."""
        group, place = self.peers[index]
        if not 0 <= place + direction < len(group):
            return None
        low, high = (self.candidates[other] for other in sorted((index, group[place + direction])))
        return self.book.chars_between(low.at, high.at) if high.keys[0].follows(low.keys[-1]) else None

    def _signs(self, index: int, other: int) -> Signs:
        book, a, b = self.book, self.candidates[index], self.candidates[other]
        one, two, last, key = book.lines[a.at], book.lines[b.at], a.keys[-1], b.keys[0]
        pages = book.page_of[b.at] - book.page_of[a.at]
        is_hex = last.is_hex and key.is_hex
        skipped = 0 if is_hex else max(key.number - last.number - 1, key.part - last.part - 1, 0)
        group, place = self.peers[index]
        is_alike = self.peers[other][0] is group
        is_next_alike = is_alike and self.peers[other][1] == place + 1
        lead, trail = self._gap(index, -1), self._gap(other, 1)
        length = abs(book.chars_between(a.at, b.at))
        rivals = self.by_number[last.sequence, last.number]
        between = rivals[bisect_right(rivals, index) : bisect_left(rivals, other)]
        is_scanned = book.is_scanned(a.at)
        stands_out = book.stands_out(a.at), book.stands_out(b.at)
        is_only_next = not skipped and not pages and self._is_alone(index) and self._is_alone(other)
        indent = abs(one.x0 - two.x0)
        return {
            "+is the next key": not skipped,
            "+skips a key that no line has": 0 < skipped <= 2 and is_next_alike and all(stands_out),
            "-skips many keys": ramp(skipped, 1, _WIDEST_SKIP + 1),
            "-jumps far": skipped > _WIDEST_SKIP,
            "?is a part of an area": key.number == last.number,
            "+has the same type": a.style == b.style,
            "+has the same marks": a.form == b.form,
            "+is the next line that is set like it": is_next_alike,
            "+is the page's only next key": is_only_next,
            "+has the same colour, tag and rule": (one.colour, one.tag) == (two.colour, two.tag),
            "+both stand out": all(stands_out),
            "-only one stands out": stands_out[0] != stands_out[1] and not is_scanned,
            "-only one has a mark": a.is_bare != b.is_bare,
            "-neither has a mark or stands out": a.is_bare and b.is_bare and not any(stands_out),
            "-only one is in capitals": a.rest[:4].isupper() != b.rest[:4].isupper(),
            "-only one opens in lower case": a.rest[:1].islower() != b.rest[:1].islower(),
            "-one is in mid-paragraph": not (book.opens_paragraph(a.at) and book.opens_paragraph(b.at)),
            "+is aligned with it": indent < 2,
            "-is indented otherwise": 4 < indent < 3 * one.size,
            "-is printed before it": other < index and not (is_only_next and is_alike and all(stands_out)),
            "-is on an earlier page": pages < 0,
            "-is pages away": ramp(pages, 0, 4),
            "-skips keys and pages": skipped > 0 and pages > 1,
            "-the same key comes again between them": any(
                self.peers[rival][0] is self.peers[other][0] for rival in between
            ),
            "+fills a gap in the other's list": not is_alike and not skipped and self._fills_gap(index, other),
            "-it already has a next key of its own type": not is_alike and self._gap(index, 1) is not None,
            "-the other already follows a key of its own type": not is_alike and self._gap(other, -1) is not None,
            "-one list has short rows, and this gap is long": _is_far_longer(length, lead)
            or _is_far_longer(length, trail),
            "-the lists on either side differ in length of entry": bool(lead and trail)
            and (_is_far_longer(lead or 0, trail) or _is_far_longer(trail or 0, lead)),
            "?was read by OCR": is_scanned,
        }

    def _is_alone(self, index: int) -> bool:
        """Whether no other line on the candidate's page has its key and its marks."""
        return self.on_page[self._mark_on_page(self.candidates[index])] == 1

    def _mark_on_page(self, candidate: Candidate) -> object:
        return self.book.page_of[candidate.at], candidate.keys[0].label, candidate.form

    def _fills_gap(self, index: int, other: int) -> bool:
        """Whether either candidate stands where the other's own list skips a key."""
        for known, odd, direction in ((index, other, 1), (other, index, -1)):
            group, place = self.peers[known]
            if 0 <= place + direction < len(group):
                beyond = group[place + direction]
                if (beyond - odd) * direction > 0:
                    step = (self.candidates[beyond].keys[0].number - self.candidates[odd].keys[0].number) * direction
                    if 0 < step <= _WIDEST_SKIP:
                        return True
        return False


def _is_far_longer(length: int, other: int | None) -> bool:
    return other is not None and length > 6 * (other + 20)
