"""Step 4: decides whether the book has a keyed site at all, and then which of its lists are places, all together."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.list_signs import MAP_SHOWS_KEYS
from lorelake_core.books.layout.model import (
    Signs,
    Weights,
    clamp,
    log_odds_of_both,
    log_probability,
    points,
    ramp,
    score,
)
from lorelake_core.books.layout.runs import Run
from lorelake_core.books.vocabulary.meanings import structure_words

OWN_EVIDENCE = "+its own evidence"
SURE = 6.0  # log-odds beyond this tell nothing more
_UNLIKELY = -2.0  # a list under this is seldom taken, even in a book that has a site
# These only bound the search: no context lifts a list from below this score, or looks at more neighbours.
HOPELESS = -7.0
_BEAM_WIDTH = 6
_NEIGHBOURS = 25
_SAMPLED_PAGES = 12


@dataclass(eq=False, slots=True)
class Verdict:
    """The evidence for and against one run being a list of places."""

    run: Run
    signs: Signs
    own_score: float  # from its own signs alone
    score: float = 0.0  # the log-odds in the end
    reasons: dict[str, float] = field(default_factory=dict)  # what each sign added to those
    is_taken: bool = False


class _Choices(NamedTuple):
    """One way to take or leave each list so far."""

    log_probability: float
    scores: dict[Verdict, float]  # each list's log-odds after the choices before it, if the book has a site
    taken: tuple[Verdict, ...]


def weigh_alone(signed_runs: Sequence[tuple[Run, Signs]], weights: Weights) -> list[Verdict]:
    """A verdict on each run by its own signs, in reading order. Of two readings of the same lines, the better stays."""
    verdicts = [Verdict(run, signs, score(weights["list"], signs)) for run, signs in signed_runs]
    claimed: set[tuple[int, int]] = set()
    kept = []
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.own_score):
        positions = {member.position for member in verdict.run.members}
        if 2 * len(positions & claimed) < len(positions):
            claimed |= positions
            kept.append(verdict)
    return sorted(kept, key=lambda verdict: verdict.run.start)


def book_signs(book: BookLines, verdicts: Sequence[Verdict]) -> Signs:
    """The evidence that the book keys any site. A rule book has so many lists that one is bound to look right."""
    scores = [verdict.own_score for verdict in verdicts if len(verdict.run.members) > 1]
    likely = [verdict.run for verdict in verdicts if verdict.own_score > -1]
    pages = book.document.pages[:: 1 + len(book.document.pages) // _SAMPLED_PAGES]
    text = "\n".join(page.text for page in pages)
    word_count = max(text.count(" "), 1)
    signs = {
        "+its best list": clamp(max(scores, default=-SURE), SURE) / SURE,
        "+it has many likely places": ramp(log(1 + sum(len(run.members) for run in likely)), 0, log(20)),
        "?it is a page or two with a picture": len(pages) <= 2 and any(page.picture_share > 0.1 for page in pages),
        "+a map shows the keys of a likely list": max(
            (verdict.signs.get(MAP_SHOWS_KEYS, 0) for verdict in verdicts if verdict.own_score > _UNLIKELY), default=0
        ),
        "-it has many other lists": ramp(log(1 + len(scores)), log(4), log(100)),
    }
    if book.knows_language:
        signs["+it speaks of walls and doors"] = ramp(len(structure_words(text)) / word_count, 0.002, 0.015)
    return signs


def choose_lists(book: BookLines, verdicts: Sequence[Verdict], weights: Weights) -> float:
    """Mark the likeliest set of lists as taken. Returns the log-odds that the book has a site."""
    site_score = score(weights["book"], book_signs(book, verdicts))
    context = Context(book, verdicts)
    # Each reading of the lists so far, by the taken list that reaches furthest.
    beam: dict[Verdict | None, _Choices] = {None: _Choices(0.0, {}, ())}
    for verdict in context.hopeful:
        following: dict[Verdict | None, _Choices] = {}
        for host, (total, scores, taken) in beam.items():
            if_site = score(weights["context"], context.signs(verdict, host))
            odds = log_odds_of_both(site_score, if_site)
            for state, sign, lists in ((host, -1, taken), (next_host(host, verdict), 1, (*taken, verdict))):
                chance = total + log_probability(sign * odds)
                if state not in following or chance > following[state].log_probability:
                    following[state] = _Choices(chance, scores | {verdict: if_site}, lists)
        beam = dict(sorted(following.items(), key=lambda item: -item[1].log_probability)[:_BEAM_WIDTH])
    # A book that has a site has at least one list of places.
    readings = [one for one in beam.values() if one.taken or site_score < 0] or [beam[None]]
    for verdict in verdicts:
        verdict.score, verdict.reasons = verdict.own_score, points(weights["list"], verdict.signs)
        verdict.is_taken = verdict in readings[0].taken
        if verdict in context.outlines:
            verdict.score = HOPELESS
            verdict.reasons["-its entries are headings over other places"] = HOPELESS - verdict.own_score
        elif verdict in readings[0].scores:
            if_site = readings[0].scores[verdict]
            verdict.score = log_odds_of_both(site_score, if_site)
            verdict.reasons["?its place among the book's other lists"] = if_site - verdict.own_score
            verdict.reasons["-the book as a whole may key no site"] = verdict.score - if_site
    return site_score


def next_host(host: Verdict | None, taken: Verdict) -> Verdict:
    """The taken list that reaches furthest into the book, once this one is taken too."""
    return host if host and host.run.end > taken.run.end else taken


def _is_outline(verdict: Verdict, likely: Sequence[Verdict]) -> bool:
    """Whether most of a list's entries head rooms: those of a likelier list, or of one that runs through them."""
    run, holders = verdict.run, set()
    for one in likely:
        if one is not verdict and run.start < one.run.end and one.run.start < run.end:
            held = Counter(bisect_right(run.lines, line) for line in one.run.lines if line > run.start)
            own = {entry for entry, count in held.items() if count > 1}
            runs_through = len(own) > 1 and (run.first.alphabet != "number" or bool(run.members[0].word))
            is_likelier = one.own_score > max(verdict.own_score, 0) and len(run.members) > 2
            # Any two keys have rooms between them, so a pair must also be set larger.
            runs_through &= len(run.members) > 2 or run.members[0].style.size > one.run.members[0].style.size
            if (runs_through or is_likelier) and not one.run.is_sibling_of(run):
                holders |= own
    return 2 * len(holders) > len(run.members)


class Context:
    """The signs that one list gets from the others."""

    def __init__(self, book: BookLines, verdicts: Sequence[Verdict]) -> None:
        self._book = book
        likely = [verdict for verdict in verdicts if verdict.own_score > _UNLIKELY and verdict.run.is_keyed]
        hopeful = [verdict for verdict in verdicts if verdict.own_score > HOPELESS]
        self.outlines = {verdict for verdict in hopeful if _is_outline(verdict, likely)}
        self.hopeful = [verdict for verdict in hopeful if verdict not in self.outlines]
        self._settings = Counter(v.run.setting for v in verdicts if v.own_score < _UNLIKELY and len(v.run.members) > 2)
        self._best_keyed = max((v.own_score for v in verdicts if v.run.is_keyed), default=HOPELESS)
        self._fixed = {verdict: dict(self._among_neighbours(verdict)) for verdict in self.hopeful}

    def signs(self, verdict: Verdict, host: Verdict | None) -> Signs:
        """`host` is the taken list before it that reaches furthest."""
        if host is None:
            return self._fixed[verdict] | {"?no list has been taken yet": 1}
        book, run, outer = self._book, verdict.run, host.run
        pages_apart = book.page_of[run.start] - book.page_of[outer.end]
        is_inside, is_part = run.start < outer.end, run.is_sibling_of(outer)
        is_alike = run.setting == outer.setting
        step = run.first.number - outer.last.number if run.first.sequence == outer.last.sequence else 0
        is_near = pages_apart <= 1 and not book.has_title_between(outer.end, run.start)
        return self._fixed[verdict] | {
            "-it stands inside an entry of a list of places": is_inside and not is_part,
            "+it divides an area, or is a second series": is_part and pages_apart <= 1,
            "+it is set like the list of places before it": is_alike and not is_inside and book.stands_out(run.start),
            "+it counts on from the list of places before it": run.is_keyed
            and 0 < step <= 3
            and pages_apart <= 3
            and not is_inside,
            "-it follows a list of places that is set otherwise": is_near and not is_alike and not is_part,
        }

    def _is_other_part(self, one: Run, other: Run) -> bool:
        """Whether a title at the head of a page parts two lists, as it does the adventures of an anthology."""
        openings = self._book.part_openings
        return bisect_left(openings, min(one.end, other.end)) < bisect_left(openings, max(one.start, other.start))

    def _among_neighbours(self, verdict: Verdict) -> Iterator[tuple[str, float]]:
        run, own, page_of = verdict.run, verdict.own_score, self._book.page_of
        place = bisect_left(self.hopeful, run.start, key=lambda other: other.run.start)
        near = [
            other for other in self.hopeful[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS] if other is not verdict
        ]
        alike = [other.own_score for other in near if other.run.setting == run.setting and len(other.run.members) > 2]
        rivals = [
            other.own_score
            for other in near
            if other.run.setting != run.setting
            and not self._is_other_part(run, other.run)
            and max(page_of[other.run.start] - page_of[run.end], page_of[run.start] - page_of[other.run.end]) <= 4
        ]
        yield OWN_EVIDENCE, clamp(own, SURE + 2)
        yield "+lists that are set like it look like places", clamp(max(alike, default=0), SURE) / SURE
        yield "-many lists that are set like it are something else", ramp(self._settings[run.setting], 1, 6)
        yield "-a better list nearby is set otherwise", ramp(max(rivals, default=own) - max(own, _UNLIKELY), 0, SURE)
        yield "-it has no keys, in a book that keys its places", (not run.is_keyed) * ramp(self._best_keyed, -1, 3)
        yield "-the book has a far better list", ramp(self._best_keyed - own, 1, SURE + 2)
        yield "+it is the best list of its pages", own >= max(rivals, default=own)
