"""House styles: the page, the type and the habits that one book keeps throughout."""

from dataclasses import dataclass, replace
from random import Random

from .blocks import BLACK, WHITE, Colour, Paragraph, Type, marked_runs

A4, LETTER, A5, DIGEST, SQUARE = (595, 842), (612, 792), (420, 595), (396, 612), (540, 540)
# Page sizes, column counts, the range of body sizes and the body faces of each family.
FAMILIES = {
    "word-processor": ([A4, LETTER], [1], (10, 12), ["serif", "sans"]),
    "classic-module": ([LETTER], [2], (8.5, 10.5), ["sans", "serif"]),
    "glossy": ([A4, LETTER], [2], (9, 10.5), ["serif"]),
    "zine": ([A5, DIGEST], [1], (8, 10), ["sans", "serif", "mono"]),
    "pocket": ([A5, SQUARE], [2], (7, 8.5), ["sans", "serif"]),
    "magazine": ([A4, LETTER], [3], (8, 9.5), ["serif", "sans"]),
    "contest-sheet": ([A4, LETTER], [2, 3], (6.5, 8.5), ["sans", "serif"]),
    "landscape-sheet": ([A4[::-1], LETTER[::-1]], [3, 4], (6.5, 9), ["sans", "serif"]),
    "typescript": ([A4, LETTER], [1, 2], (8.5, 10), ["mono"]),
    "web-print": ([A4, LETTER, A4[::-1]], [1, 2], (9.5, 12), ["sans"]),
}
ACCENTS: list[Colour] = [(0.5, 0.08, 0.05), (0.1, 0.2, 0.5), (0.1, 0.35, 0.2), (0.4, 0.15, 0.45), (0.7, 0.35, 0)]


@dataclass(frozen=True)
class Heading:
    """How the headings of one rank are set."""

    type: Type
    capitals: bool
    align: str
    ornament: str


@dataclass(frozen=True)
class House:
    """One book's style."""

    family: str
    page: tuple[int, int]
    margin: float
    columns: int
    gutter: float
    body: Type
    accent: Colour
    leading: float
    paragraph_gap: float
    first_indent: float
    align: str
    # The title's, then those of chapters, sections, entries and parts of entries.
    headings: list[Heading]
    bookmark_depth: int
    has_emphasis: bool
    has_folios: bool
    has_running_head: bool
    chapters_start_pages: bool
    scrambles_stream: bool

    @property
    def column_width(self) -> float:
        """The width of one column, in points."""
        return (self.page[0] - 2 * self.margin - self.gutter * (self.columns - 1)) / self.columns

    def heading(self, text: str, rank: int) -> Paragraph:
        """A heading, from rank 0 for the title to rank 4 for a part of an entry."""
        style = self.headings[rank]
        return Paragraph(
            [(text.upper() if style.capitals else text, style.type)],
            space_before=self.paragraph_gap + style.type.size * 0.4,
            align=style.align,
            ornament=style.ornament,
            keeps_with_next=True,
            starts_page=rank == 1 and self.chapters_start_pages,
            spans_columns=rank == 0,
            bookmark=(rank, text) if 0 < rank <= self.bookmark_depth else None,
        )

    def paragraph(self, text: str) -> Paragraph:
        """A paragraph of body text."""
        runs = marked_runs(text if self.has_emphasis else text.replace("*", "").replace("_", ""), self.body)
        return Paragraph(runs, space_before=self.paragraph_gap, first_indent=self.first_indent, align=self.align)


def draw_house(random: Random) -> House:
    """Draw a house style."""
    family = random.choice(list(FAMILIES))
    pages, columns, sizes, faces = FAMILIES[family]
    body = Type(random.choice(faces), round(random.uniform(*sizes), 1))
    accent = random.choice(ACCENTS) if family == "glossy" or random.random() < 0.4 else BLACK
    is_sheet = family.endswith("sheet")
    gap = random.choice([0, 0.3, 0.5, 0.7, 1]) * body.size
    return House(
        family=family,
        page=random.choice(pages),
        margin=random.uniform(20, 34) if is_sheet else random.uniform(34, 44 if family in ("zine", "pocket") else 66),
        columns=random.choice(columns),
        gutter=random.uniform(10, 24),
        body=body,
        accent=accent,
        leading=random.uniform(1.12, 1.4),
        paragraph_gap=gap,
        first_indent=body.size * 1.2 if random.random() < (0.1 if gap else 0.6) else 0,
        align=random.choice(["left", "left", "justify"]),
        headings=_draw_headings(random, body, accent),
        bookmark_depth=random.randint(1, 3) if not is_sheet and random.random() < 0.35 else 0,
        has_emphasis=random.random() < 0.7,
        has_folios=not is_sheet and random.random() < 0.7,
        has_running_head=not is_sheet and random.random() < 0.35,
        chapters_start_pages=not is_sheet and random.random() < 0.2,
        scrambles_stream=random.random() < (0.4 if is_sheet else 0.05),
    )


def _draw_headings(random: Random, body: Type, accent: Colour) -> list[Heading]:
    face = random.choice([body.face, body.face, "sans", "serif"])
    step = random.choice([0.03, 0.12, 0.2, 0.3])
    entry = random.choice([1, 1, 1.1, 1.2, 1.35])
    headings = []
    for rank, scale in enumerate([random.uniform(2, 3.2), entry + 2 * step, entry + step, entry, 1]):
        ornament = random.choice(["", "", "", "", "", "rule", "rule", "bar", "shade"]) if 0 < rank < 4 else ""
        colour = WHITE if ornament == "bar" else random.choice([accent, accent, BLACK])
        is_bold = scale < 1.15 or random.random() < 0.75
        type_ = replace(body, face=face, size=round(body.size * scale, 1), bold=is_bold, colour=colour)
        type_ = replace(type_, italic=random.random() < (0.5 if rank == 4 else 0.07))
        align = "centre" if random.random() < (0.6, 0.3, 0.15, 0.05, 0)[rank] else "left"
        headings.append(Heading(type_, random.random() < 0.25, align, ornament))
    if random.random() < 0.12:
        headings[2] = headings[3]
    return headings
