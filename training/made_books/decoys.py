"""Lists that are not a site's places, built from the recipes in `text/decoys.toml`."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from .author import Author
from .blocks import Block, Map, Paragraph
from .keys import key_series
from .listing import Entry, ListStyle, add_slips, draw_list_style, set_entries, table_head

DICE = (4, 6, 6, 6, 8, 8, 10, 12, 20)


@dataclass(frozen=True)
class Recipe:
    """One kind of decoy. The head of `text/decoys.toml` explains the fields."""

    heading: str
    text: list[str]
    length: list[float]
    names: str = ""
    named: float = 1
    count: tuple[int, int] = (3, 10)
    schemes: tuple[str, ...] = ("number",)
    word: str = ""
    prefix: str = ""
    groups: str = ""
    tail: str = ""
    references: float = 0
    mapped: float = 0
    is_rolled: bool = False
    in_adventures: float = 1
    in_others: float = 1


@cache
def recipes() -> dict[str, Recipe]:
    """Map each kind of decoy to its recipe."""
    text = (Path(__file__).with_name("text") / "decoys.toml").read_text(encoding="utf-8")
    return {kind: Recipe(**fields) for kind, fields in tomllib.loads(text)["recipes"].items()}


def decoy(author: Author, kind: str, rank: int) -> list[Block]:
    """A decoy list under a heading of this rank, or several lists if the kind comes in groups."""
    recipe, random, house = recipes()[kind], author.random, author.house
    author.notes.append(kind)
    style = author.style if author.chance(0.5) else draw_list_style(random, house)
    has_names = bool(recipe.names) and author.chance(max(recipe.named, 0.85 * (style.layout == "heading")))
    if not has_names and (style.layout in ("heading", "alone") or style.form[0] == "N") and author.chance(0.9):
        style = draw_list_style(random, house, random.choice(["hanging", "table", "plain", "run-in"]))
    scheme = random.choice(recipe.schemes)
    if scheme == "none" and not has_names:
        scheme = "number"
    style = _with_word(author, style, recipe)
    count = random.choice(DICE[: author.some(5, 9)]) if recipe.is_rolled else author.some(*recipe.count)
    heading, lead = author.prose.name(recipe.heading), []
    if kind == "town":
        author.town = author.town or author.prose.name("town_name")
        heading = heading.replace("§", author.town)
    die = _die(author, scheme, count) if recipe.is_rolled and scheme != "letter" and author.chance(0.55) else ""
    has_head_row = style.layout == "table" and author.chance(0.7)
    if die and not has_head_row:
        if author.chance(0.6):
            heading = random.choice([f"{heading} ({die})", f"{die} {heading}"])
        else:
            lead = [house.paragraph(author.prose.name("die_lead").replace("§", die))]
    blocks: list[Block] = [house.heading(heading, rank)]
    if author.chance(0.35):
        blocks += author.filler(["story", "townsfolk"] if kind == "town" else ["rule", "advice"], 1)
    blocks += lead
    length, word = random.choice(recipe.length), author.prose.name(recipe.word or "entry_word")
    for group in range(1, (author.some(1, 4) if recipe.groups else 1) + 1):
        if recipe.groups:
            text = author.prose.name(recipe.groups).replace("§", str(group))
            blocks.append(house.heading(f"{group} {text}" if scheme == "dotted" else text, 2))
        keys = _keys(author, recipe, scheme, count, group)
        if scheme == "number" and count > 5 and author.chance(0.15 if recipe.is_rolled else 0.03):
            at = random.randrange(count - 2)
            keys[at : at + 2] = [f"{keys[at]}-{keys[at + 1]}"]
        references = keys if scheme != "none" and author.chance(recipe.references) else []
        entries = [_entry(author, recipe, key, has_names, length, references) for key in keys]
        add_slips(random, style, entries)
        rows = set_entries(house, style, entries, word)
        if has_head_row:
            titles = [die or random.choice(["#", word]), *author.prose.say("Name [Result|Description]").split()]
            blocks.append(table_head(house, rows, titles))
        blocks += rows
        if author.chance(recipe.mapped):
            blocks.append(Map(keys if author.chance(0.6) else [""] * count, []))
    return blocks


def _with_word(author: Author, style: ListStyle, recipe: Recipe) -> ListStyle:
    if recipe.word and style.layout in ("heading", "run-in") and author.chance(0.5):
        return replace(style, form=author.random.choice(["W K: N", "W K. N", "W K — N"]))
    return replace(style, form="K. N") if "W" in style.form and author.chance(0.7) else style


def _sides(rows: int) -> int:
    return 20 if rows < 10 else 100


def _die(author: Author, scheme: str, rows: int) -> str:
    if scheme in ("2d6", "d66"):
        return scheme
    letters = ["W", "1W"] if author.prose.translate.language == "de" else ["d", "1d", "D"]
    return f"{author.random.choice(letters)}{_sides(rows) if scheme == 'ranges' else rows}"


def _keys(author: Author, recipe: Recipe, scheme: str, count: int, group: int) -> list[str]:
    random = author.random
    if scheme == "none":
        return [""] * count
    if scheme == "years":
        first = random.choice([1, 100, 300, 1200])
        return [str(year) for year in sorted(random.sample(range(first, first + 8 * count), count))]
    if scheme == "d66":
        return [f"{index // 6 + 1}{index % 6 + 1}" for index in range(count // 2 * 3)]
    if scheme == "2d6":
        return key_series(random, "number", 11, start=2)
    if scheme == "ranges":
        ends = [*sorted(random.sample(range(1, _sides(count)), count - 1)), _sides(count)]
        spans = zip([1, *(end + 1 for end in ends)], ends, strict=False)
        return [f"{low}-{high}" if low < high else str(low) for low, high in spans]
    return key_series(random, scheme, count, group=group, prefix=recipe.prefix)


def _entry(author: Author, recipe: Recipe, key: str, has_name: bool, length: float, references: list[str]) -> Entry:
    entry = Entry(key, author.prose.name(recipe.names) if has_name else "", "")
    if length:
        author.body(entry, recipe.text * 2 + ["rule_reference"] * bool(references), length, references)
    else:
        entry.text = author.prose.sentences(recipe.text, 1)
    if recipe.tail and author.chance(0.8):
        entry.more.insert(0, author.house.paragraph(author.prose.name(recipe.tail)))
    if length > 3 and author.chance(0.04):
        entry.more += author.small_table()
    return entry


def gamebook(author: Author) -> list[Block]:
    """Numbered paragraphs that describe rooms and send the reader to other numbers."""
    random, prose = author.random, author.prose
    author.notes.append("gamebook")
    style = author.style if author.chance(0.5) else draw_list_style(random, author.house, "alone")
    keys = key_series(random, random.choice(["number"] * 6 + ["padded"]), author.some(14, 90))
    jumps = [prose.say("{jump}") for _ in range(random.randint(1, 4))]
    targets = [f"*{key}*" for key in keys] if author.chance(0.5) else keys
    has_names, has_choice_lines = style.form[0] == "N" or author.chance(0.25), author.chance(0.5)
    sources, length = ["solo"] * random.randint(1, 4) + ["room", "room", "scenery"], random.choice([1.5, 2, 4])
    opening = [author.house.heading(prose.name("solo_heading"), 1), *author.filler(["solo_rule", "rule"], 1)]
    entries = []
    for key in keys:
        entry = author.body(Entry(key, prose.name("room_name") if has_names else "", ""), sources, length)
        choices = [
            f"{prose.name('choice')} {random.choice(jumps).replace('§', random.choice(targets))}."
            for _ in range(random.choice([0, 1, 1, 1, 2, 2, 2, 2, 3]))
        ] or [prose.name("ending")]
        if has_choice_lines or entry.more:
            entry.more += [author.house.paragraph(choice) for choice in choices]
        else:
            entry.text = " ".join([entry.text, *choices])
        entries.append(entry)
    return [*opening, *set_entries(author.house, style, entries, prose.say("[Section|Entry]"))]


def contents(author: Author, blocks: list[Block]) -> list[Block]:
    """A table of contents that repeats the book's headings, and perhaps its keys, with rising page numbers."""
    house, page = author.house, 1
    types = [heading.type for heading in house.headings[1 : author.random.choice([3, 4])]]
    is_numbered, leader = author.chance(0.3), author.random.choice(["", " . . . . . .", " ............"])
    rows: list[Block] = [house.heading(author.prose.say("Contents"), 2)]
    for block in blocks:
        if isinstance(block, Paragraph) and block.keeps_with_next and block.runs[0][1] in types and len(rows) < 36:
            text = block.runs[0][0]
            page += author.chance(0.3)
            lead = f"{len(rows)}. " if is_numbered and not any(map(str.isdigit, text)) else ""
            rows.append(Paragraph([(lead + text + leader, house.body)], right=(str(page), house.body), space_before=1))
    author.notes.append("contents")
    return rows if len(rows) > 3 else []


def footnotes(author: Author) -> list[Block]:
    """A few numbered notes in small type."""
    small = replace(author.house.body, size=author.house.body.size - 1.5)
    notes = [author.prose.name("footnote") for _ in range(author.random.randint(2, 6))]
    return [Paragraph([(f"{number} {note}", small)], space_before=2) for number, note in enumerate(notes, 1)]
