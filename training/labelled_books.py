"""Loads labelled books, and finds the line that each labelled area starts at."""

import json
import pickle
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_core.books.documents.model import Document
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.layout.candidates import Candidate, find_candidates, inline_lists
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.unkeyed import find_titles
from lorelake_core.text.folding import fold_phrase

Position = tuple[int, int]


class TrueArea(NamedTuple):
    key: str
    name: str
    page: int
    site: int
    level: int


@dataclass(eq=False)
class LabelledBook:
    truth: dict[str, Any]
    document: Document
    is_made: bool  # by generate_books.py
    areas: list[TrueArea] = field(init=False)
    starts: dict[Position, int] = field(init=False)  # the index of the area that starts at each position
    optional: set[Position] = field(init=False)  # of lines that count neither for nor against

    def __post_init__(self) -> None:
        self.areas = [
            TrueArea(area["key"], area["name"], area["page"], site, level["number"])
            for site, dungeon in enumerate(self.truth["dungeons"])
            for level in dungeon["levels"]
            for area in level["areas"]
        ]
        self.lines = book = BookLines(self.document)
        self.candidates = find_candidates(book)
        self.titles = find_titles(book, self.candidates)
        by_page: dict[int, list[Candidate]] = {}
        for one in (*self.candidates, *self.titles, *(one for listed in inline_lists(book) for one in listed)):
            by_page.setdefault(book.page_of[one.at], []).append(one)

        def options(key: str, page: int) -> list[Candidate]:
            return [one for one in by_page.get(page, ()) if any(is_same_key(own.label, key) for own in one.keys)]

        self.starts = self._align([options(area.key, area.page) for area in self.areas])
        optional = (one for area in self.truth["optional_areas"] for one in options(area["key"], area["page"]))
        self.optional = {one.position for one in optional} - self.starts.keys()

    def _align(self, options: list[list[Candidate]]) -> dict[Position, int]:
        """Choose each area's line: one with its name, set as most of its level are, and next after the area before."""
        votes: Counter[object] = Counter()
        named = [[self._has_name(one, area) for one in own] for area, own in zip(self.areas, options, strict=True)]
        for area, own, flags in zip(self.areas, options, named, strict=True):
            settings = {(one.style, one.form): 1 + 3 * is_named for one, is_named in zip(own, flags, strict=True)}
            votes.update({(area.site, setting): count for setting, count in settings.items()})
        starts: dict[Position, int] = {}
        last = -1
        for index, (area, own, flags) in enumerate(zip(self.areas, options, named, strict=True)):
            ranked = [
                (is_named, votes[area.site, (one.style, one.form)], one.at >= last, -abs(one.at - last), one.position)
                for one, is_named in zip(own, flags, strict=True)
                if one.position not in starts or len(one.keys) > 1
            ]
            if ranked:
                position = max(ranked)[-1]
                starts.setdefault(position, index)
                last = position[0]
        return starts

    def _has_name(self, candidate: Candidate, area: TrueArea) -> bool:
        opening = fold_phrase(self.lines.opening(candidate.at, candidate.at + 2)[candidate.column :])
        return bool(area.name) and fold_phrase(area.name)[:20] in opening[:50]


def is_same_key(found: str, wanted: str) -> bool:
    """Whether two keys agree. Of two names, one may hold the other."""
    one, other = fold_phrase(found), fold_phrase(wanted)
    short, long = sorted((one, other), key=len)
    return one == other or (len(other) > 5 and short in long and 2 * len(short) >= len(long))


def load_books(folder: Path, cache: Path, is_made: bool) -> list[LabelledBook]:
    """Each NAME.truth.json with its PDF. Pages are kept in `cache`; delete it when the PDF code changes."""
    cache.mkdir(parents=True, exist_ok=True)
    books = []
    for path in sorted(folder.glob("*.truth.json")):
        truth = json.loads(path.read_text(encoding="utf-8"))
        pdf = folder / truth["file"]
        stored = cache / f"{pdf.stem}-{pdf.stat().st_size}.pickle"
        if not stored.exists():
            stored.write_bytes(pickle.dumps(read_pdf(pdf, ocr=not is_made)))
        books.append(LabelledBook(truth, pickle.loads(stored.read_bytes()), is_made))
    return books
