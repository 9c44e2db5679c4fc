"""Setting a list of entries. Places and decoys both go through here, so type alone never tells them apart."""

from dataclasses import dataclass, field, replace
from random import Random

from .blocks import BLACK, Label, Paragraph, Run, Type
from .canvas import text_width
from .houses import House

LAYOUTS = {"heading": 36, "run-in": 27, "hanging": 14, "plain": 7, "table": 10, "alone": 6}
# K is the key, N the name and W a word such as "Room".
FORMS = {
    "K. N": 44,
    "K N": 10,
    "K: N": 7,
    "K) N": 6,
    "K – N": 5,
    "K - N": 4,
    "(K) N": 4,
    "[K] N": 2,
    "#K N": 1,
    "#K - N": 1,
    "W K: N": 4,
    "W K — N": 2,
    "W K. N": 2,
    "N (K)": 3,
    "N [K]": 0.5,
    "N (W K)": 1,
}


@dataclass
class Entry:
    """One member of a list: a room, a rumour, a rule."""

    key: str
    name: str
    text: str
    more: list[Paragraph] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    # Printed after the name, as in "Cellar (200 XP)".
    note: str = ""
    is_in_wrong_type: bool = False
    wrong_form: str = ""


@dataclass(frozen=True)
class ListStyle:
    """How the entries of a list are set."""

    layout: str
    form: str
    key_type: Type
    name_type: Type
    name_end: str
    capitals: bool
    indent: float
    gap: float
    ruling: str


def weighted(random: Random, weights: dict[str, float] | dict[str, int]) -> str:
    """Draw one of the names by its weight."""
    return random.choices(list(weights), list(weights.values()))[0]


def draw_list_style(random: Random, house: House, layout: str = "") -> ListStyle:
    """Draw a style of list that suits the house."""
    layout = layout or weighted(random, LAYOUTS)
    strong = replace(house.body, bold=True, italic=random.random() < 0.12, colour=random.choice([house.accent, BLACK]))
    key_type, name_type = random.choice([(strong, strong)] * 5 + [(strong, house.body), (house.body, strong)])
    if layout == "plain" or (layout in ("hanging", "table") and random.random() < 0.5):
        key_type, name_type = house.body, random.choice([house.body, house.body, strong])
    form = weighted(random, FORMS)
    if layout in ("hanging", "table", "alone") and not form.startswith(("K", "(", "[")):
        form = "K. N"
    return ListStyle(
        layout=layout,
        form="K N" if layout in ("table", "alone") and random.random() < 0.7 else form,
        key_type=key_type,
        name_type=name_type,
        name_end=random.choice([".", ".", ":", ":", " –", "" if name_type.bold else "."]),
        capitals=random.random() < 0.15,
        indent=random.choice([0, 0, house.body.size]),
        gap=random.choice([house.paragraph_gap, house.paragraph_gap, house.body.size * 0.4, 0]),
        ruling=random.choice(["rule", "rule", "shade", ""]),
    )


def head_parts(form: str, key: str, name: str, word: str) -> tuple[str, str, str]:
    """What is printed before the name, the name, and what is printed after it."""
    if not key:
        return "", name, ""
    before, after = ("".join({"K": key, "W": word}.get(c, c) for c in part) for part in form.split("N"))
    return (before, name, after) if name else ((before or after).strip() + " ", "", "")


def set_entries(house: House, style: ListStyle, entries: list[Entry], word: str, rank: int = 3) -> list[Paragraph]:
    """The paragraphs of a list. `word` stands before each key, if the style has such a word."""
    heads = [head_parts(entry.wrong_form or style.form, entry.key, entry.name, word) for entry in entries]
    key_width = max(text_width(before, style.key_type) for before, _, _ in heads) + house.body.size * 0.7
    paragraphs = []
    for index, (entry, (before, name, after)) in enumerate(zip(entries, heads, strict=True)):
        after += entry.note
        if style.layout in ("heading", "alone"):
            first = _headed(house, style, entry, (before, name, after), rank)
        else:
            first = [_run_in(house, style, entry, (before, name, after), key_width)]
        if style.layout == "table":
            first[0].ornament = "" if style.ruling == "shade" and index % 2 else style.ruling
        first[0].labels = entry.labels
        inset = first[0].indent + key_width if first[0].cells else 0
        paragraphs += first + [replace(more, indent=more.indent + inset) for more in entry.more]
        if style.layout == "table" and style.ruling == "rule":
            first[0].ornament, paragraphs[-1].ornament = "", "rule"
    return paragraphs


def add_slips(random: Random, style: ListStyle, entries: list[Entry]) -> None:
    """In some lists, set a few keys in the wrong type or with the wrong punctuation."""
    rate = random.choice([0, 0, 0, 0.03, 0.08])
    for entry in entries:
        entry.is_in_wrong_type = bool(entry.key) and random.random() < rate / 2
        if style.form[0] == "K" and random.random() < rate:
            entry.wrong_form = random.choice(["K N", "K. N", "K: N", "K.N"])


def table_head(house: House, rows: list[Paragraph], titles: list[str]) -> Paragraph:
    """A row of column titles for a table. The first column of `rows` is widened to hold its title."""
    bold = replace(house.body, bold=True)
    extra = max(0, text_width(titles[0], bold) + 6 - rows[0].cells[0][0])
    for row in rows:
        if row.cells and not row.indent:
            row.cells = [(row.cells[0][0] + extra, row.cells[0][1]), *row.cells[1:]]
        else:
            row.indent += extra
    cells = [(width, [(title, bold)]) for (width, _), title in zip(rows[0].cells, titles, strict=False)]
    return Paragraph([(titles[-1], bold)], cells, space_before=4, ornament="rule", keeps_with_next=True)


def _headed(house: House, style: ListStyle, entry: Entry, head: tuple[str, str, str], rank: int) -> list[Paragraph]:
    before, name, after = head
    texts = [before, name + after] if style.layout == "alone" else [before + name + after]
    paragraphs = [house.heading(text.strip(), rank) for text in texts if text.strip()]
    if not name:
        paragraphs[0].runs = [(text.rstrip(" -–—"), type_) for text, type_ in paragraphs[0].runs]
    for second in paragraphs[1:]:
        second.space_before, second.bookmark = 0, None
    if entry.is_in_wrong_type:
        paragraphs[0] = replace(paragraphs[0], runs=[(paragraphs[0].runs[0][0], house.body)], ornament="")
    if entry.text:
        paragraphs.append(replace(house.paragraph(entry.text), space_before=house.paragraph_gap / 3, first_indent=0))
    return paragraphs


def _run_in(house: House, style: ListStyle, entry: Entry, head: tuple[str, str, str], key_width: float) -> Paragraph:
    before, name, after = head
    key_type, name_type = (house.body,) * 2 if entry.is_in_wrong_type else (style.key_type, style.name_type)
    paragraph = replace(house.paragraph(entry.text), space_before=style.gap)
    name = (name.upper() if style.capitals else name) + after
    key_runs: list[Run] = [(before, key_type)] if before else []
    name_runs: list[Run] = [(f"{name}{style.name_end if entry.text else ''} ", name_type)] if name else []
    if style.layout in ("run-in", "plain"):
        return replace(paragraph, runs=key_runs + name_runs + paragraph.runs)
    cells = [(key_width, key_runs)]
    if style.layout == "hanging":
        return replace(paragraph, runs=name_runs + paragraph.runs, cells=cells, indent=style.indent, first_indent=0)
    if name and entry.text and house.column_width > 30 * house.body.size:
        cells.append((house.body.size * 11, [(name, name_type)]))
        name_runs = []
    return replace(paragraph, runs=name_runs + paragraph.runs, cells=cells, first_indent=0, space_before=1)
