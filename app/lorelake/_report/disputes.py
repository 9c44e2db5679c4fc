"""The disputes page: a card for each, with its evidence and its commands."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import quote, urlencode

from lorelake._report.class_pictures import ClassPicture, draw_map_crops
from lorelake._report.drawing import Drawing
from lorelake._report.evidence import WHOLE_LISTS, Evidence, map_evidence, page_evidence
from lorelake._report.page_pictures import draw_pages
from lorelake._report.site import SiteWriter, Source
from lorelake._values import Row
from lorelake._wording import area_heading
from lorelake_core.books.corrections.remedies import Remedy, remedies, undoing

_SHOWN_AS_IS = ("dispute_id", "source_id", "kind", "checked_against", "reading", "second_reading", "message")
_MOST_UNDOINGS = 3


def write(site: SiteWriter) -> None:
    disputes = site.rows("disputes")
    evidence = dict(_gather_evidence(site, disputes))
    specs: dict[str, Row] = defaultdict(dict)
    for dispute in disputes:
        if found := evidence.get(dispute["dispute_id"]):
            specs[dispute["source_id"]][_crop_name(dispute)] = found.spec
    site.draw(
        Drawing(source_id, draw_pages if site.sources[source_id].kind == "module" else draw_map_crops, pictures)
        for source_id, pictures in specs.items()
    )
    disputed = {dispute["source_id"] for dispute in disputes}
    undoings = defaultdict(list)
    for row in site.each_row("settling_corrections"):
        undoings[row["dispute_id"]].append(undoing(row["correction_id"], row["summary"], str(site.store)))
    lists = {(row["source_id"], row["dungeon_id"]): row["areas"] for row in site.each_row("disputed_lists")}
    for dispute in disputes:
        areas = lists.get((dispute["source_id"], dispute["dungeon_id"]), []) if dispute["kind"] in WHOLE_LISTS else []
        dispute["areas"] = [area_heading(key, name) for key, name in areas]
    site.page(
        "disputes.html",
        "disputes.html",
        disputes=[_listed(site, one, evidence.get(one["dispute_id"]), undoings[one["dispute_id"]]) for one in disputes],
        statuses=Counter(dispute["status"] for dispute in disputes),
        kinds=[(kind, kind_name(kind)) for kind in sorted({dispute["kind"] for dispute in disputes})],
        sources=[(source_id, source.title) for source_id, source in site.sources.items() if source_id in disputed],
    )


def kind_name(kind: str) -> str:
    return kind.replace("_", " ").capitalize()


def _gather_evidence(site: SiteWriter, disputes: list[Row]) -> Iterator[tuple[str, Evidence]]:
    by_place = defaultdict(list)
    for dispute in disputes:
        by_place[dispute["source_id"], dispute["page"]].append(dispute)
    spots = defaultdict(list)
    for row in (*site.each_row("disputed_spots"), *site.each_row("disputed_labels")):
        spots[row["dispute_id"]].append(tuple(row["box"]))
    for page in site.each_row("disputed_pages"):
        for dispute in by_place[page["source_id"], page["page"]]:
            yield dispute["dispute_id"], page_evidence(dispute, page, spots[dispute["dispute_id"]])
    for row in site.each_row("disputed_maps"):
        picture = ClassPicture.from_row(row)
        for dispute in by_place[row["source_id"], None]:
            yield dispute["dispute_id"], map_evidence(dispute, picture, spots[dispute["dispute_id"]])


def _listed(site: SiteWriter, dispute: Row, evidence: Evidence | None, undoings: list[Remedy]) -> Row:
    source, crop = site.sources[dispute["source_id"]], None
    if evidence and site.has(_crop_name(dispute)):
        crop = {"picture": _crop_name(dispute), "shape": evidence.shape, "marks": evidence.marks}
        crop["caption"] = evidence.caption
    place = [source.name, dispute["dungeon_name"], dispute["page"] and f"page {dispute['page']}", dispute["class_name"]]
    return {name: dispute[name] for name in (*_SHOWN_AS_IS, "verdict", "status", "areas")} | {
        "heading": kind_name(dispute["kind"]),
        "title": source.title,
        "file": source.name,
        "place": [part for part in place if part and part != source.title],
        "link": _link(source, dispute, evidence) if site.has(source.page) else None,
        "crop": crop,
        "commands": remedies(dispute, str(site.store)) or undoings[:_MOST_UNDOINGS],
    }


def _link(source: Source, dispute: Row, evidence: Evidence | None) -> str:
    place = {"page": dispute["page"], "object": dispute["instance_id"]}
    if dispute["page"]:
        place["dungeon"] = dispute["dungeon_id"]
        place["marks"] = evidence and ";".join(",".join(f"{edge:.0f}" for edge in box) for box in evidence.boxes)
    if not dispute["instance_id"] and dispute["kind"] != "class_missing":
        place["class"] = dispute["class_name"]
    return f"{quote(source.page)}#{urlencode({name: value for name, value in place.items() if value})}"


def _crop_name(dispute: Row) -> str:
    return f"pictures/disputes/{dispute['dispute_id']}.{'jpg' if dispute['page'] else 'png'}"
