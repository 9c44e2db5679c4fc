"""Writes the report's first page: every book's cover, search, filters, and charts of coverage, disputes and cost."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from lorelake._report import search
from lorelake._report.books import cover_picture
from lorelake._report.disputes import kind_name
from lorelake._report.site import SiteWriter
from lorelake._values import Row
from lorelake._wording import ocr_note, party_levels, plural

_MOST_BARS = 6

# Each outcome's words and tone, in the order that they are stacked.
Outcomes = Mapping[str, tuple[str, str]]
_UNFINISHED = {"pending": ("still to be read", "warn"), "failed": ("failed", "bad")}
_COVERAGE: dict[str, Outcomes] = {
    "books": {"ok": ("with dungeons", "good"), "empty": ("with none", "plain"), **_UNFINISHED},
    "pages": {
        "layer": ("with text", "good"),
        "ocr": (ocr_note(1), "other"),
        "none": ("without text", "plain"),
        "unread": ("waiting for OCR", "warn"),
    },
    "areas": {"placed": ("found on their page", "good"), "unplaced": ("not found", "warn")},
    "maps": {"ok": ("read", "good"), **_UNFINISHED},
}
_DISPUTES: Outcomes = {
    "overturned": ("overturned", "bad"),
    "undecided": ("undecided", "warn"),
    "settled": ("settled by you", "good"),
    "explained": ("explained", "plain"),
}
_COST: Outcomes = {"answered": ("for answers", "other"), "failed": ("for failed calls", "bad")}
_READERS: Outcomes = {"layout": ("read offline", "good"), "claude": ("read by Claude", "other")}


def write(site: SiteWriter) -> None:
    rows = {row["source_id"]: row for row in site.rows("shelf")}
    books = [_book(site, rows[source_id]) for source_id in site.sources if source_id in rows]
    site.page(
        "index.html",
        "library.html",
        books=books,
        systems=sorted(Counter(book["system"] for book in books if book["system"]).items()),
        monsters=[row["name"] for row in site.rows("monster_names")],
        charts=[_coverage(site), _disputes(site), _cost(site)],
        search=search.write(site),
    )


def _book(site: SiteWriter, row: Row) -> Row:
    source, cover = site.sources[row["source_id"]], cover_picture(row["source_id"])
    return row | {
        "title": source.title,
        "file": source.name,
        "status": source.status,
        "page": source.page,
        "ocr_note": ocr_note(row["ocr_share"]),
        "cover": cover if site.has(cover) else None,
        "area_count": sum(dungeon["area_count"] for dungeon in row["dungeons"]),
        "dungeons": [dungeon | {"party": party_levels(dungeon)} for dungeon in row["dungeons"]],
    }


class Part(NamedTuple):
    words: str
    tone: str
    figure: str
    start: float  # as percentages of the longest bar
    length: float


class Bar(NamedTuple):
    label: str
    total: str
    parts: list[Part]
    link: str | None


class Chart(NamedTuple):
    title: str
    headline: str
    shares: list[Bar]  # bars that each fill the width
    amounts: list[Bar]  # bars that share one scale


def _coverage(site: SiteWriter) -> Chart:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for row in site.rows("chart_coverage"):
        totals[row["subject"]][row["outcome"]] = row["total"]
    bars = [_bar(name.capitalize(), totals[name], outcomes) for name, outcomes in _COVERAGE.items() if totals[name]]
    files = totals["books"] + totals["maps"]
    return Chart("Coverage", f"{files['ok'] + files['empty']:,} of {plural(files.total(), 'file')} read", bars, [])


def _disputes(site: SiteWriter) -> Chart:
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for row in site.rows("chart_disputes"):
        kinds[row["kind"]][row["outcome"]] = row["total"]
    ranked = sorted(kinds, key=lambda kind: (-_open(kinds[kind]), -kinds[kind].total()))
    links = {kind: f"disputes.html#{urlencode({'kind': kind, 'status': 'all'})}" for kind in kinds}
    rows = [(kind_name(kind), kinds[kind], links[kind]) for kind in ranked]
    every = sum(kinds.values(), Counter[str]())
    headline = f"{_open(every):,} open, of {every.total():,}" if every else "None"
    return Chart("Disputes", headline, [], _on_one_scale(rows, "other kind", _DISPUTES, "{:,}".format))


def _open(outcomes: Counter[str]) -> int:
    return outcomes["overturned"] + outcomes["undecided"]


def _cost(site: SiteWriter) -> Chart:
    rows = []
    for row in site.rows("chart_cost"):
        source = site.sources[row.pop("source_id")]
        rows.append((source.title, row, quote(source.page) if site.has(source.page) else None))
    spent = sum(sum(costs.values()) for _, costs, _ in rows)
    readers = {row["reader"]: row["total"] for row in site.rows("chart_readers")}
    return Chart(
        "Cost",
        f"{_dollars(spent)} on {plural(len(rows), 'book')}" if rows else "Nothing spent",
        [_bar("Books", readers, _READERS)] if readers else [],
        _on_one_scale(rows, "other book", _COST, _dollars),
    )


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.005 else "<$0.01"


def _on_one_scale(
    rows: Sequence[tuple[str, Mapping[str, float], str | None]],
    noun: str,
    outcomes: Outcomes,
    figure: Callable[[float], str],
) -> list[Bar]:
    """Return a bar for each of the first rows and one for all the rest, on a shared scale."""
    if len(rows) > _MOST_BARS:
        rest = [values for _, values, _ in rows[_MOST_BARS - 1 :]]
        summed = {outcome: sum(values.get(outcome, 0) for values in rest) for outcome in outcomes}
        rows = [*rows[: _MOST_BARS - 1], (plural(len(rest), noun), summed, None)]
    longest = max((sum(values.values()) for _, values, _ in rows), default=0)
    return [_bar(label, values, outcomes, longest, figure, link) for label, values, link in rows]


def _bar(
    label: str,
    values: Mapping[str, float],
    outcomes: Outcomes,
    longest: float = 0,
    figure: Callable[[float], str] = "{:,}".format,
    link: str | None = None,
) -> Bar:
    total, start, parts = sum(values.values()), 0.0, []
    for outcome, (words, tone) in outcomes.items():
        if value := values.get(outcome):
            length = 100 * value / (longest or total)
            parts.append(Part(words, tone, figure(value), round(start, 2), round(length, 2)))
            start += length
    return Bar(label, figure(total), parts, link)
