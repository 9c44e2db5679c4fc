"""The choices that run through one book, and the prose that places and decoys share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from .blocks import Label, Paragraph
from .houses import House
from .keys import key_series
from .listing import Entry, ListStyle, draw_list_style, set_entries
from .prose import Prose


@dataclass
class Author:
    """One book while it is being written."""

    random: Random
    house: House
    prose: Prose
    # The style of the book's keys, which its decoys often share.
    style: ListStyle
    # Lengths are multiplied by this, to bring a book within its pages.
    scale: float
    town: str = ""
    optional_areas: list[Label] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random.random() < probability

    def some(self, low: int, high: int) -> int:
        """A count in the range, nearer its low end in a book that has to be short."""
        return low + round(self.random.randint(0, max(0, high - low)) * self.scale)

    def filler(self, sources: Sequence[str], most: int = 2) -> list[Paragraph]:
        """One or more paragraphs of plain prose."""
        count = self.some(1, most)
        return [self.house.paragraph(self.prose.sentences(sources, self.some(2, 6))) for _ in range(count)]

    def body(self, entry: Entry, sources: Sequence[str], length: float, keys: Sequence[str] = ()) -> Entry:
        """Give an entry about `length` sentences, the later ones in paragraphs, bullets and boxes.

        The last third of `sources` is for asides and cross-references, which never open an entry.
        """
        left = max(1, round(length * self.random.lognormvariate(-0.1, 0.5)))
        count = min(left, self.random.randint(2, 6))
        opening = self.prose.sentences(sources[: max(1, len(sources) * 2 // 3)], 1)
        entry.text = f"{opening} {self.prose.sentences(sources, count - 1, keys)}".strip()
        left -= count
        while left > 0:
            count = min(left, self.random.randint(1, 5))
            entry.more += self._further(sources, count, keys)
            left -= count
        return entry

    def _further(self, sources: Sequence[str], count: int, keys: Sequence[str]) -> list[Paragraph]:
        house, kind = self.house, self.random.choice(["plain"] * 4 + ["bullets", "labelled", "box", "headed"])
        if kind == "bullets":
            bullet = [(house.body.size, [("•", house.body)])]
            items = [house.paragraph(self.prose.sentences(sources, 1, keys)) for _ in range(count)]
            return [replace(item, cells=bullet, first_indent=0, space_before=1) for item in items]
        paragraph = house.paragraph(self.prose.sentences(sources, count, keys))
        label = self.prose.name("room_part" if "scenery" in sources else "rule_part")
        if kind == "labelled":
            paragraph.runs.insert(0, (f"{label}: ", replace(house.body, bold=True)))
        elif kind == "box":
            paragraph = replace(paragraph, ornament="shade", first_indent=0, indent=4)
        return [house.heading(label, 4), paragraph] if kind == "headed" else [paragraph]

    def small_table(self) -> list[Paragraph]:
        """A short numbered table to stand inside an entry."""
        count, pool = self.random.choice([3, 4, 4, 6, 6]), self.random.choice(["find", "encounter", "event"])
        style = draw_list_style(self.random, self.house, self.random.choice(["hanging", "plain", "table", "run-in"]))
        if style.form[0] not in "K(":
            style = replace(style, form="K - N")
        rows = [Entry(key, "", self.prose.name(pool)) for key in key_series(self.random, "number", count)]
        lead = self.house.paragraph(self.prose.name("table_lead").replace("§", str(count)))
        return [lead, *set_entries(self.house, replace(style, gap=0), rows, "")]
