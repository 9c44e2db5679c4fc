"""Turns rows of `passages` into blocks of styled and linked text. The text in them is plain, and not escaped."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from lorelake._values import Row
from lorelake_core.books.keys.references import Reference
from lorelake_core.books.passages.markdown import escaped, styled_runs

FindReferences = Callable[[str], list[Reference]]

_BULLET = re.compile(r"([^\w\s(\[\"'“‘«„¿¡#$+<]|o(?=\s))\s*(?=\S)")
_ITEM_NUMBER = re.compile(r"(\(?(?:\d{1,3}|[a-z])[.)])\s+(?=\S)")
_PRINTED_ITEM = re.compile(r"[•◦▪●■‣–*-]\s")
_ROLL = re.compile(r"\d+(?:\s?[-–,]\s?\d+)*\+?[.:)]?")
_MAIN_BULLETS, _LESSER_BULLETS = "•●", "◦○o–—-"
_JOINED_KINDS = ("read_aloud", "list_item")


class Run(NamedTuple):
    text: str
    is_bold: bool = False
    is_italic: bool = False
    area_id: str | None = None  # the area that it refers to


Runs = list[Run]


class Paragraph(NamedTuple):
    runs: Runs
    position: int | None = None  # of the passage that starts with it
    number: str = ""  # a list item's, as printed
    is_nested: bool = False  # a list item under another


class Table(NamedTuple):
    head: list[Runs]  # empty if it has none
    rows: list[list[Runs]]
    is_rolled: bool  # its first column holds the rolls of a die


class Block(NamedTuple):
    """A passage, or the passages of one list or one box. A table has one empty paragraph, for its position."""

    kind: str
    paragraphs: list[Paragraph]
    page: int | None = None
    depth: int = 0  # how many headings stand above it
    table: Table | None = None

    @property
    def text(self) -> str:
        return " ".join(plain(paragraph.runs) for paragraph in self.paragraphs)


def plain(runs: Runs) -> str:
    return "".join(run.text for run in runs)


def passages_of(text: str, kind: str = "prose") -> list[Row]:
    """Stand-ins for the passages of a text that has none, such as an entry in a lake from before there were any."""
    lines = [text] if kind == "stat_block" else filter(str.strip, text.splitlines())
    blank: Row = {"position": None, "page": None, "section": [], "cells": None}
    return [
        blank | {"kind": "list_item" if _PRINTED_ITEM.match(line) else kind, "text": line, "markdown": escaped(line)}
        for line in lines
    ]


def to_blocks(passages: Iterable[Row], find: FindReferences = lambda text: []) -> list[Block]:
    """The passages as blocks. A passage's `skip`, if it has one, is how many characters to leave off its start."""
    blocks = []
    for kind, group in groupby(passages, key=lambda passage: passage["kind"]):
        own = [_block(passage, find) for passage in group]
        if kind in _JOINED_KINDS:
            paragraphs = [paragraph for block in own for paragraph in block.paragraphs]
            own = [own[0]._replace(paragraphs=list(_items(paragraphs)) if kind == "list_item" else paragraphs)]
        blocks += own
    return blocks


def _block(passage: Row, find: FindReferences) -> Block:
    kind, position, place = passage["kind"], passage["position"], (passage["page"], len(passage["section"]))
    if kind == "table" and passage["cells"]:
        return Block(kind, [Paragraph([], position)], *place, _table(passage, find))
    first, *others = (_runs(line, find if kind != "heading" else None) for line in passage["markdown"].split("\n"))
    paragraphs = [Paragraph(_without_start(first, passage.get("skip", 0)), position), *map(Paragraph, others)]
    return Block("prose" if kind == "table" else kind, paragraphs, *place)


def _runs(markdown: str, find: FindReferences | None) -> Runs:
    """Cut the text wherever its style changes, or a reference starts or ends."""
    runs = [Run(*run) for run in styled_runs(markdown)]
    references = find(plain(runs)) if find else []
    if not references:
        return runs
    cut, start = [], 0
    for run in runs:
        end = start + len(run.text)
        edges = {start, end, *(edge for one in references for edge in (one.start, one.end) if start < edge < end)}
        for left, right in pairwise(sorted(edges)):
            area_id = next((one.area_id for one in references if one.start <= left < one.end), None)
            cut.append(run._replace(text=run.text[left - start : right - start], area_id=area_id))
        start = end
    return cut


def _without_start(runs: Runs, count: int) -> Runs:
    kept = []
    for run in runs:
        if count < len(run.text):
            kept.append(run._replace(text=run.text[max(count, 0) :]))
        count -= len(run.text)
    return kept


def _items(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Take each item's bullet or number off its text. One with another bullet than the outer list's is nested."""
    outer = None
    for paragraph in paragraphs:
        text = plain(paragraph.runs)
        if number := _ITEM_NUMBER.match(text):
            outer = outer or "1"
            yield paragraph._replace(runs=_without_start(paragraph.runs, number.end()), number=number[1])
        elif bullet := _BULLET.match(text):
            # A list that goes on after a paragraph may start among its nested items.
            if outer is None or _outranks(bullet[1], outer):
                outer = bullet[1]
            runs = _without_start(paragraph.runs, bullet.end())
            yield paragraph._replace(runs=runs, is_nested=bullet[1] != outer)
        else:
            yield paragraph


def _outranks(bullet: str, other: str) -> bool:
    return (bullet in _MAIN_BULLETS and other != "1") or (bullet not in _LESSER_BULLETS and other in _LESSER_BULLETS)


def _table(passage: Row, find: FindReferences) -> Table:
    cells: list[list[str]] = passage["cells"]
    marked = [line.split(" | ") for line in passage["markdown"].split("\n")]
    if list(map(len, marked)) != list(map(len, cells)):
        marked = [list(map(escaped, row)) for row in cells]
    width = max(map(len, cells))
    own_numbers = {f"#{row[0].rstrip('.:)')}" for row in cells if row}  # "see #6" may mean the sixth row

    def find_outside(text: str) -> list[Reference]:
        return [reference for reference in find(text) if text[reference.start : reference.end] not in own_numbers]

    rows = [[_runs(cell, find_outside) for cell in row] + [[]] * (width - len(row)) for row in marked]
    has_roll = [bool(row and _ROLL.fullmatch(row[0])) for row in cells]
    if len(rows) == 1 or (has_roll[0] and (width == 2 or all(has_roll))):
        return Table([], rows, all(has_roll))
    return Table(rows[0], rows[1:], all(has_roll[1:]))
