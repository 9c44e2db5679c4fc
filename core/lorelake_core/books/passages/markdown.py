"""Writes a passage's bold and italics as Markdown, and reads them back."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Line
from lorelake_core.books.documents.prose import Prose

_SPECIAL = re.compile(r"[\\`*_\[\]<>#|~&]")
_RUN = re.compile(r"0+|1+|2+|3+")
# By the digits of `Line.emphasis`.
_STARS = {"0": "", "1": "**", "2": "*", "3": "***"}
_TOKEN = re.compile(r"\\(.)|(\*{1,3})|([^\\*]+)", re.DOTALL)


class StyledRun(NamedTuple):
    text: str
    is_bold: bool
    is_italic: bool


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text) if _SPECIAL.search(text) else text


def emphasis_of(line: Line) -> str:
    """A digit for each character of the line, adding 1 for bold and 2 for italic."""
    return line.emphasis or "0123"[line.is_bold + 2 * line.is_italic] * len(line.text)


def write_paragraph(prose: Prose, lines: Sequence[Line]) -> tuple[str, str]:
    """The lines as one text, and as Markdown."""
    texts = [line.text for line in lines]
    if not any(line.emphasis or line.is_bold or line.is_italic for line in lines):
        text = prose.join(texts)
        return text, escaped(text)
    parts = prose.joinable(texts)
    marks = [(own + own[-1:])[: len(part)] for own, part in zip(map(emphasis_of, lines), parts, strict=True)]
    text = "".join(parts)
    return text, "".join(_marked_runs(text, "".join(marks)))


def _marked_runs(text: str, emphasis: str) -> Iterator[str]:
    is_after_stars = False
    for run in _RUN.finditer(emphasis):
        part, stars = escaped(text[run.start() : run.end()]), _STARS[run[0][0]]
        words = part.strip()
        # Two runs of stars that touch would be read as one.
        if stars and any(map(str.isalnum, words)) and not (is_after_stars and part[0] != " "):
            part = part.replace(words, f"{stars}{words}{stars}", 1)
            is_after_stars = part[-1] != " "
        else:
            is_after_stars = False
        yield part


def styled_runs(markdown: str) -> list[StyledRun]:
    """A passage's `markdown` as plain text in runs of one style."""
    runs: list[StyledRun] = []
    stars = 0
    for literal, marks, plain in _TOKEN.findall(markdown):
        style = stars >= 2, stars % 2 == 1
        if marks:
            stars = 0 if stars else len(marks)
        elif runs and runs[-1][1:] == style:
            runs[-1] = StyledRun(runs[-1].text + literal + plain, *style)
        else:
            runs.append(StyledRun(literal + plain, *style))
    return runs
