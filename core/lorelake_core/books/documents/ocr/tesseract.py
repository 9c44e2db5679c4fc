"""OCR by the `tesseract` program."""

import io
import os
import re
import shutil
import subprocess
from functools import cache
from typing import TYPE_CHECKING

from lorelake_core.books.documents.ocr.words import OcrCache, OcrError, Reading, Word, cached_answer

if TYPE_CHECKING:
    from PIL.Image import Image

TIMEOUT_SECONDS = 300
WORD_LEVEL = "5"  # of the rows in its table: page, block, paragraph, line, word
FEWEST_WORDS = 10
POOR_CONFIDENCE = 0.6
COMMON_WORDS = {
    "eng": {"the", "and", "of", "with", "is", "are"},
    "deu": {"der", "die", "und", "ist", "mit", "ein"},
    "fra": {"les", "des", "est", "et", "une", "dans"},
    "spa": {"el", "los", "las", "y", "por", "hay"},
    "ita": {"di", "che", "della", "per", "gli", "sono"},
}


def installed_languages() -> tuple[str, ...]:
    """The languages that it can read. Empty if the program is missing or does not start."""
    program = shutil.which("tesseract")
    return _languages(program, os.environ.get("TESSDATA_PREFIX")) if program else ()


@cache
def _languages(program: str, data_folder: str | None) -> tuple[str, ...]:
    """The program finds `data_folder` in its environment. Here it only keys the cache."""
    try:
        names = _run(program, ["--list-langs"]).splitlines()[1:]
    except OcrError:
        return ()
    return tuple(name for name in names if name != "osd")


class Tesseract:
    dpi = 300

    def __init__(self, cache: OcrCache | None) -> None:
        self._cache = cache
        self._program = shutil.which("tesseract") or "tesseract"
        self._languages = installed_languages()
        self._language = "eng" if "eng" in self._languages else self._languages[0]

    def read(self, picture: "Image", dpi: int) -> Reading:
        lines = self._lines(picture, dpi)
        turn = self._turn_needed(picture, dpi) if _is_poor(lines) else 0
        if turn:
            turned = picture.rotate(-turn, expand=True)
            if _is_poor(turned_lines := self._lines(turned, dpi)):
                turn = 0
            else:
                picture, lines = turned, turned_lines
        # The wrong language reads well enough to show the right one, which then serves for the following pages.
        if (language := self._language_of(lines)) != self._language:
            self._language = language
            lines = self._lines(picture, dpi)
        from lorelake_core.books.documents.ocr.regions import read_by_blocks  # it loads numpy and scipy

        first = Reading(lines, turn, is_ordered=True)
        return read_by_blocks(picture, first, lambda column: self._lines(column, self.dpi, "--psm", "6"))

    def _lines(self, picture: "Image", dpi: int, *options: str) -> list[list[Word]]:
        table = self._ask(picture, dpi, *options, "-l", self._language, "-c", "tessedit_create_tsv=1")
        lines: dict[tuple[str, ...], list[Word]] = {}
        for row in table.split("\n"):
            cells = row.rstrip("\r").split("\t")
            if cells[0] == WORD_LEVEL and cells[-1].strip():
                left, top, width, height = map(int, cells[6:10])
                word = Word(cells[-1], left, top, left + width, top + height, float(cells[10]) / 100)
                lines.setdefault(tuple(cells[2:5]), []).append(word)
        return list(lines.values())

    def _turn_needed(self, picture: "Image", dpi: int) -> int:
        # It exits with an error where there are too few letters to tell, or no orientation data is installed.
        found = re.search(r"Rotate: (\d+)", self._ask(picture, dpi, "--psm", "0", may_fail=True))
        return int(found[1]) if found else 0

    def _language_of(self, lines: list[list[Word]]) -> str:
        words = [word.text.lower() for line in lines for word in line]
        counts = {
            language: sum(word in common for word in words)
            for language, common in COMMON_WORDS.items()
            if language in self._languages
        }
        best = max(counts, key=counts.__getitem__, default=self._language)
        return best if counts.get(best, 0) > 2 * counts.get(self._language, 0) + 2 else self._language

    def _ask(self, picture: "Image", dpi: int, *options: str, may_fail: bool = False) -> str:
        arguments = ["stdin", "stdout", "--dpi", str(dpi), *options]

        def ask() -> str:
            content = io.BytesIO()
            picture.save(content, "PPM")
            try:
                return _run(self._program, arguments, content.getvalue())
            except OcrError:
                if may_fail:
                    return ""
                raise

        return cached_answer(self._cache, picture, (_version(self._program), arguments), ask)


@cache
def _version(program: str) -> str:
    return _run(program, ["--version"]).partition("\n")[0].strip()


def _is_poor(lines: list[list[Word]]) -> bool:
    """Whether the words are doubtful or stand on end, as they do on a page that was scanned sideways."""
    words = [word for line in lines for word in line if len(word.text) > 2]
    good = sum(word.confidence for word in words if word.x1 - word.x0 > word.y1 - word.y0)
    return len(words) >= FEWEST_WORDS and good < POOR_CONFIDENCE * len(words)


def _run(program: str, arguments: list[str], given: bytes = b"") -> str:
    # Books are already read side by side, and tesseract's own threads then slow it many times over.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            [program, *arguments],
            input=given,
            capture_output=True,
            env=environment,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrError(str(error)) from error
    return done.stdout.decode(errors="replace")
