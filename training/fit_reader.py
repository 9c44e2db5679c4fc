"""Fits the layout reader's weights, and scores them on houses that they were not fitted on.

    python training/generate_books.py build/made
    python training/fit_reader.py LABELLED_FOLDER build/made

A folder holds PDFs, each with a NAME.truth.json. The models are fitted in the order that the reader applies them, each
on what the ones before make of the books. Every book is used twice: with its words, and as if in an unknown language.
"""

import argparse
import copy
import gc
import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from labelled_books import LabelledBook, TrueArea, is_same_key, load_books
from logistic import Example, fit

from lorelake_core.books.layout import model
from lorelake_core.books.layout.entries import Area
from lorelake_core.books.layout.list_signs import list_signs
from lorelake_core.books.layout.model import Signs, Weights, probability, score
from lorelake_core.books.layout.reader import choose_sites, keyed_runs, taken_areas
from lorelake_core.books.layout.runs import Run, find_links, find_runs
from lorelake_core.books.layout.sites import KeyedSite, break_signs, headings_over
from lorelake_core.books.layout.unkeyed import TitleGroup, named_runs, title_groups
from lorelake_core.books.layout.weighing import Context, Verdict, book_signs, next_host, weigh_alone

FOLDS = 5
MADE_WEIGHT = 0.3  # of a generated book against a real one
PENALTIES = {
    "link": 1.0,
    "title": 0.5,
    "list": 0.5,
    "book": 0.2,
    "context": 1.0,
    "break": 0.4,
    "site": 0.6,
    "confidence": 0.4,
}
# A sign that is telling but rare would shrink to nothing, so its weight starts from here and not from near 0.
TELLING = 4.0
PRIORS = {
    "link": {"+skips a key that no line has": TELLING},
    "list": dict.fromkeys(
        [
            "-its lines end in page numbers",
            "-its entries send the reader far off",
            "-a die of its size is named above it",
            "-its text is a licence's",
            "-its names are those of chapters",
            "-its heading announces something else",
            "-it stands under a town's name",
            "-it names a town's places",
            "-the word before its keys is no place",
        ],
        -TELLING,
    )
    | {"+its column is headed by a word for a place": TELLING},
    "context": {"-it stands inside an entry of a list of places": -TELLING},
    "break": dict.fromkeys(
        [
            "?it lies inside the list before",
            "?its pages are of another design",
            "?the keys name another floor",
            "?the keys change their letter",
            "?that heading is lettered, as others are",
            "?a heading names a level",
        ],
        1.5 * TELLING,  # against a base rate of about one break in a hundred areas
    ),
    "site": dict.fromkeys(
        [
            "?it lies inside the list before",
            "?its pages are of another design",
            "?that heading is lettered, as others are",
        ],
        TELLING,
    )
    | {"?the keys count on": -TELLING},
}
WHOLE_FROM = 0.9  # the F1 at which a site counts as real and whole
VARIANTS = {"with_words": True, "without_words": False}


class Reading:
    """One labelled book with or without its words, and the signs that have been worked out for it."""

    def __init__(self, book: LabelledBook, uses_words: bool) -> None:
        self.book, self.lines = book, copy.copy(book.lines)
        self.lines.knows_language = uses_words
        self.weight = MADE_WEIGHT if book.is_made else 1.0
        self._signs: dict[object, Signs] = {}
        self._runs: tuple[object, list[tuple[Run, Signs]]] = None, []

    def example(self, signs: Signs, is_true: bool, weight: float = 1) -> Example:
        return Example(signs, is_true, self.weight * weight, self.book.is_made)

    @cached_property
    def links(self) -> list:
        return find_links(self.lines, self.book.candidates)

    def link_examples(self) -> Iterator[Example]:
        starts, candidates, areas = self.book.starts, self.book.candidates, self.book.areas
        order = {
            position: rank
            for rank, position in enumerate(p for p in starts if areas[starts[p]].key != areas[starts[p]].name)
        }
        for earlier, later, signs in self.links:
            a, b = candidates[earlier].position, candidates[later].position
            # Links between the lines of other lists have no label.
            if (a in order or b in order) and self.book.optional.isdisjoint((a, b)):
                is_next = a in order and order.get(b) == order[a] + 1
                if is_next or not (
                    a in order
                    and b in order
                    and signs["+is the next key"]
                    and areas[starts[a]].site == areas[starts[b]].site
                    and abs(order[a] - order[b]) < 4
                ):
                    yield self.example(signs, is_next)

    @cached_property
    def title_groups(self) -> list[TitleGroup]:
        return list(title_groups(self.lines, self.book.titles))

    def title_examples(self) -> Iterator[Example]:
        """From books without keys. In the others, it is the keyed list that rules out the titles."""
        book = self.book
        for group in self.title_groups if all(area.key == area.name for area in book.areas) else ():
            for title, signs in group:
                if title.position not in book.optional:
                    # Books with no site are many and long, and their lists can still be rejected as wholes.
                    yield self.example(signs, title.position in book.starts, 1 if book.areas else 0.15)

    def signed_runs(self, weights: Weights) -> list[tuple[Run, Signs]]:
        if self._runs[0] is not weights["link"]:
            runs = keyed_runs(self.lines, find_runs(self.book.candidates, self.links, weights["link"]))
            named = named_runs(self.lines, self.title_groups, weights["title"])
            self._runs = weights["link"], [*((run, self._list_signs(run)) for run in runs), *named]
        return self._runs[1]

    def _list_signs(self, run: Run) -> Signs:
        key = tuple((member.position, member.keys) for member in run.members)
        if key not in self._signs:
            self._signs[key] = list_signs(self.lines, run)
        return self._signs[key]

    def label(self, run: Run) -> bool | None:
        """Whether most of the run's lines start areas; None if most are optional."""
        positions = [member.position for member in run.members if member.position not in self.book.optional]
        if 2 * len(positions) <= len(run.members):
            return None
        return 2 * sum(position in self.book.starts for position in positions) > len(positions)

    def list_example(self, run: Run, signs: Signs) -> Iterator[Example]:
        if (label := self.label(run)) is not None:
            yield self.example(signs, label, min(1, len(run.members) / 4))

    def book_example(self, verdicts: Sequence[Verdict]) -> Example:
        return self.example(book_signs(self.lines, verdicts), bool(self.book.areas))

    def context_examples(self, verdicts: Sequence[Verdict]) -> Iterator[Example]:
        context, host = Context(self.lines, verdicts), None
        for verdict in context.hopeful:
            yield from self.list_example(verdict.run, context.signs(verdict, host))
            host = next_host(host, verdict) if self.label(verdict.run) else host

    def true_breaks(self, verdicts: Sequence[Verdict]) -> Iterator[tuple[Signs, bool, bool]]:
        """For each gap between the areas of the true lists: its signs, and whether a level and a site begin there."""
        for verdict in verdicts:
            verdict.is_taken = bool(self.label(verdict.run))
        areas = taken_areas(self.lines, list(verdicts), self.book.titles)
        by_line = {at: self.book.areas[index] for (at, _), index in self.book.starts.items()}
        gaps = break_signs(self.lines, areas, headings_over(self.lines, areas))
        for pair, signs in zip(pairwise(areas), gaps, strict=True):
            one, other = (by_line.get(area.at) for area in pair)
            if one and other:
                yield signs, (one.site, one.level) != (other.site, other.level), one.site != other.site

    def read(self, weights: Weights) -> list[tuple[KeyedSite, Signs]]:
        """Each site that the reader finds with these weights, and the signs of its confidence."""
        verdicts = weigh_alone(self.signed_runs(weights), weights)
        return choose_sites(self.lines, verdicts, self.book.titles, "", weights)

    def match(self, areas: Sequence[Area]) -> tuple[dict[Area, TrueArea], list[Area]]:
        """The true area of each found one that has one, by key and page with a page of slack; and the false ones."""
        pairs: dict[Area, TrueArea] = {}
        wanted = list(self.book.areas)
        for slack in (0, 1):
            for area in (area for area in areas if area not in pairs):
                near = (
                    one for one in wanted if abs(one.page - area.page) <= slack and is_same_key(area.label, one.key)
                )
                if true := next(near, None):
                    pairs[area] = true
                    wanted.remove(true)
        optional = self.book.truth["optional_areas"]
        return pairs, [
            area
            for area in areas
            if area not in pairs
            and not any(abs(o["page"] - area.page) <= 1 and is_same_key(area.label, o["key"]) for o in optional)
        ]

    def is_whole(self, site: KeyedSite) -> bool:
        pairs, false = self.match(site.areas)
        if not pairs:
            return False
        [(true_site, _)] = Counter(true.site for true in pairs.values()).most_common(1)
        found = set(pairs.values())
        missed = sum(area.site == true_site and area not in found for area in self.book.areas)
        return 2 * len(pairs) / (2 * len(pairs) + len(false) + missed) >= WHOLE_FROM


def fit_model(name: str, examples: Sequence[Example]) -> dict[str, float]:
    return fit(examples, PENALTIES[name], PRIORS.get(name, {}))


def fit_weights(readings: Sequence[Reading], link_weights: dict[str, float]) -> dict[str, dict[str, float]]:
    """Every model but `confidence`, which is fitted on readings of unseen books."""
    weights = {"link": link_weights}

    def add(name: str, examples: Iterator[Example]) -> None:
        weights[name] = fit_model(name, list(examples))

    add("title", (example for each in readings for example in each.title_examples()))
    add("list", (one for each in readings for run in each.signed_runs(weights) for one in each.list_example(*run)))
    verdicts = {each: weigh_alone(each.signed_runs(weights), weights) for each in readings}
    # A book whose places were never candidates teaches nothing about choosing among lists.
    with_site = [each for each in readings if any(each.label(verdict.run) for verdict in verdicts[each])]
    judged = [*with_site, *(each for each in readings if not each.book.areas)]
    add("book", (each.book_example(verdicts[each]) for each in judged))
    add("context", (example for each in with_site for example in each.context_examples(verdicts[each])))
    gaps = [(*gap, each) for each in with_site for gap in each.true_breaks(verdicts[each])]
    # Real books have too few breaks to outvote the generated ones. A site wrongly split costs double.
    add("break", (Example(signs, is_break, each.weight) for signs, is_break, _, each in gaps))
    add(
        "site",
        (
            Example(signs, is_site, each.weight * (1 if is_site else 2))
            for signs, is_break, is_site, each in gaps
            if is_break
        ),
    )
    return weights


def fit_variants(readings: dict[str, list[Reading]], left_out: set[str]) -> dict[str, dict[str, dict[str, float]]]:
    kept = {name: [each for each in own if each.book.truth["house"] not in left_out] for name, own in readings.items()}
    links = fit_model("link", [example for each in kept["without_words"] for example in each.link_examples()])
    return {name: fit_weights(own, links) for name, own in kept.items()}


def deal_houses(books: Sequence[LabelledBook]) -> list[set[str]]:
    """The real books' houses in folds of about as many books each."""
    folds: list[Counter[str]] = [Counter() for _ in range(FOLDS)]
    for house, count in Counter(book.truth["house"] for book in books if not book.is_made).most_common():
        min(folds, key=Counter.total)[house] = count
    return list(map(set, folds))


def grouping_f1(pairs: Sequence[tuple[object, object]]) -> float:
    """B-cubed F1 of found groups against true ones."""
    both, found, true = Counter(pairs), Counter(one for one, _ in pairs), Counter(one for _, one in pairs)
    precision = statistics.mean(both[pair] / found[pair[0]] for pair in pairs)
    recall = statistics.mean(both[pair] / true[pair[1]] for pair in pairs)
    return 2 * precision * recall / (precision + recall)


def report(title: str, results: dict[Reading, list[tuple[KeyedSite, Signs]]], is_verbose: bool) -> None:
    figures = defaultdict(list)
    for each, sites in results.items():
        homes = {
            area: (s, n)
            for s, (site, _) in enumerate(sites)
            for n, level in enumerate(site.levels)
            for area in level.areas
        }
        (pairs, false), truth = each.match(list(homes)), each.book.truth
        own = {"negatives": float(not false)}
        if each.book.areas:
            own = {f"{truth['group']}_f1": 2 * len(pairs) / (len(pairs) + len(false) + len(each.book.areas))}
        if truth["group"] == "keyed" and pairs:
            sites_f1 = grouping_f1([(homes[area][0], true.site) for area, true in pairs.items()])
            own |= {"grouping": sites_f1} if len(truth["dungeons"]) > 1 else {"unsplit": float(sites_f1 == 1)}
            if any(len(dungeon["levels"]) > 1 for dungeon in truth["dungeons"]):
                own["levels"] = grouping_f1([(homes[area], true[3:]) for area, true in pairs.items()])
        for name, value in own.items():
            figures[name].append(value)
        if is_verbose and min(own.values()) < 1:
            missed = [f"{area.key[:12]}@{area.page}" for area in each.book.areas if area not in pairs.values()]
            wrong = [f"{area.label[:12]}@{area.page}" for area in false]
            print(
                " ",
                truth["file"],
                {k: round(v, 2) for k, v in own.items() if v < 1},
                "false",
                *wrong[:9],
                "missed",
                *missed[:9],
            )
    print(f"{title}:", *(f"{name}={statistics.mean(values):.3f}" for name, values in sorted(figures.items())))


def report_calibration(examples: Sequence[Example], weights: dict[str, float]) -> None:
    bins = defaultdict(list)
    for signs, is_whole, *_ in examples:
        confidence = probability(score(weights, signs))
        bins[sum(confidence >= edge for edge in (0.5, 0.8))].append((confidence, is_whole))
    for _, sites in sorted(bins.items()):
        confidence, whole = map(statistics.mean, zip(*sites, strict=True))
        print(f"  {len(sites)} sites with a mean confidence of {confidence:.2f}: {whole:.2f} are real and whole")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("made", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("build/pages"))
    parser.add_argument("-v", action="store_true", help="list each book that is read wrongly")
    args = parser.parse_args()
    gc.disable()
    books = [*load_books(args.labelled, args.cache, False), *load_books(args.made, args.cache, True)]
    readings = {
        name: [Reading(book, uses_words) for book in books if book.lines.knows_language or not uses_words]
        for name, uses_words in VARIANTS.items()
    }
    unseen: dict[str, dict[Reading, list[tuple[KeyedSite, Signs]]]] = {name: {} for name in VARIANTS}
    for houses in deal_houses(books):
        for name, weights in fit_variants(readings, houses).items():
            unseen[name] |= {each: each.read(weights) for each in readings[name] if each.book.truth["house"] in houses}
    unknown = {each: sites for each, sites in unseen["without_words"].items() if not each.book.lines.knows_language}
    report("Fitted without the house", unseen["with_words"] | unknown, args.v)
    report("The same, with no words", unseen["without_words"], args.v)
    fitted = fit_variants(readings, set())
    for name, weights in fitted.items():
        examples = [
            Example(signs, each.is_whole(site), 1) for each, sites in unseen[name].items() for site, signs in sites
        ]
        weights["confidence"] = fit_model("confidence", examples)
        report(
            f"Fitted on all, {name}",
            {each: each.read(weights) for each in readings[name] if not each.book.is_made},
            args.v and VARIANTS[name],
        )
        report_calibration(examples, weights["confidence"])
    Path(model.__file__).with_name("weights.json").write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
