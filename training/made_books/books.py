"""Whole books: what goes into each, in what order, and the truth file that goes with it."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

from .author import Author
from .blocks import Block, Label, Map
from .canvas import save_pdf
from .decoys import contents, decoy, footnotes, gamebook, recipes
from .houses import draw_house
from .languages import KNOWN, UNKNOWN
from .listing import draw_list_style, weighted
from .prose import Prose
from .sites import SiteWriter
from .typesetter import Typesetter

MOST_PAGES = 10
GROUPS = {"keyed": 44, "named": 12, "negative": 44}
LANGUAGES = {"en": 50, UNKNOWN: 25} | dict.fromkeys(KNOWN, 5)


def write_book(folder: Path, seed: int, number: int) -> Label:
    """Write one book and its truth file, and return the truth. Both depend only on the seed and the number."""
    random = Random(f"{seed}/{number}")
    group, language, house = weighted(random, GROUPS), weighted(random, LANGUAGES), draw_house(random)
    layout = random.choice(["heading", "heading", "run-in"]) if group == "named" else ""
    style = draw_list_style(random, house, layout)
    if group == "named":
        style = replace(style, name_type=replace(style.name_type, bold=True))
    scale, most_pages = 1.0, random.choice([1, 1, 2]) if house.family.endswith("sheet") else MOST_PAGES
    while True:
        author = Author(random, house, Prose(random, language), style, scale)
        title = author.prose.name("rules_title" if group == "negative" and author.chance(0.6) else "adventure_title")
        blocks, dungeons = (_without_sites(author), []) if group == "negative" else _adventure(author, title, group)
        typesetter = Typesetter(random, house)
        typesetter.set(_front_matter(author, title, blocks) + blocks, title)
        if len(typesetter.pages) <= most_pages:
            break
        scale *= 0.85
        if scale < 0.3:
            most_pages = min(MOST_PAGES, most_pages + 1)
    name = f"made-{seed}-{number:04}"
    stated_title = random.choice([title, "", "", "Untitled", "draft3.docx"])
    save_pdf(folder / f"{name}.pdf", house.page, typesetter.pages, typesetter.outline, stated_title)
    truth = {
        "file": f"{name}.pdf",
        "group": group,
        "pages": len(typesetter.pages),
        "language": language,
        "house": house.family,
        "style": "; ".join([f"{house.columns} column(s)", *author.notes]),
        "title": title,
        "town": author.town,
        "dungeons": dungeons,
        "optional_areas": author.optional_areas,
        "monsters": [],
        "monsters_complete": False,
        "labelled_by": "generator",
    }
    (folder / f"{name}.truth.json").write_text(json.dumps(truth, indent=1) + "\n", encoding="utf-8")
    return truth


def _front_matter(author: Author, title: str, rest: list[Block]) -> list[Block]:
    house = author.house
    blocks: list[Block] = [house.heading(title, 0)]
    if author.chance(0.7):
        byline = house.paragraph(author.prose.name("byline"))
        blocks.append(replace(byline, align=house.headings[0].align, spans_columns=True, first_indent=0))
    if author.chance(0.8):
        opening = author.filler(["story", "story", "advice"])
        opening[0].starts_page = house.chapters_start_pages
        blocks += opening
    if len(rest) > 60 and author.chance(0.25):
        blocks += contents(author, rest)
    return blocks


def _prose_section(author: Author, is_adventure: bool) -> list[Block]:
    is_story = author.chance(0.8 if is_adventure else 0.3)
    heading = author.prose.name("story_heading" if is_story else "rule_heading")
    blocks: list[Block] = [author.house.heading(heading, author.random.choice([1, 2, 3]))]
    blocks += author.filler(["story", "story", "person"] if is_story else ["rule", "rule", "advice"], 3)
    return blocks + (footnotes(author) if author.chance(0.06) else [])


def _sections(author: Author, count: int, is_adventure: bool) -> list[Block]:
    weights = {kind: r.in_adventures if is_adventure else r.in_others for kind, r in recipes().items()}
    blocks: list[Block] = []
    kind = ""
    for _ in range(count):
        if author.chance(0.04):
            # A diagram or a board, which looks like a map and keys nothing.
            blocks.append(Map([str(n) if author.house.has_folios else "" for n in range(1, author.some(5, 12))], []))
        if author.chance(0.3):
            blocks += _prose_section(author, is_adventure)
            continue
        # A book of tables or of spells holds one kind of list many times.
        if is_adventure or kind in ("", "town", "licence") or author.chance(0.7):
            kind = weighted(author.random, weights)
        if kind in ("town", "licence"):
            weights[kind] = 0
        blocks += decoy(author, kind, author.random.choice([1, 2, 2]))
    return blocks


def _without_sites(author: Author) -> list[Block]:
    if author.chance(0.14):
        return _sections(author, author.some(0, 2), is_adventure=False) + gamebook(author)
    return _sections(author, author.some(3, 13), is_adventure=author.chance(0.2))


def _adventure(author: Author, title: str, group: str) -> tuple[list[Block], list[Label]]:
    site_count = author.random.choice([1] * 12 + ([2, 2, 2, 3, 3, 4, 5] if group == "keyed" else [2]))
    writer = SiteWriter(author, site_count, is_keyed=group == "keyed")
    blocks, dungeons = _sections(author, author.some(0, 4), is_adventure=True), []
    for _ in range(site_count):
        site_blocks, dungeon = writer.write(title)
        blocks += site_blocks
        dungeons.append(dungeon)
        if author.chance(0.3):
            blocks += _sections(author, 1, is_adventure=True)
    return blocks + _sections(author, author.some(0, 3), is_adventure=True), dungeons
