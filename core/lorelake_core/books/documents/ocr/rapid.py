"""OCR by rapidocr, from the `ocr` extra."""

import json
import os
from functools import cache, partial
from importlib import import_module, metadata
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from PIL.Image import Image, fromarray

from lorelake_core.books.documents.ocr.ink import without_badges
from lorelake_core.books.documents.ocr.regions import with_hanging_keys
from lorelake_core.books.documents.ocr.words import OcrCache, OcrError, Reading, Word, cached_answer
from lorelake_core.books.grouping import split_between

LONGEST_SIDE_PX = 2400  # its memory grows with the picture
FEWEST_LINES = 3
GOOD_QUALITY = 0.85
_SETTINGS: dict[str, object] = {
    "Global.log_level": "critical",
    "Global.max_side_len": LONGEST_SIDE_PX,
    "Global.use_cls": False,
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}

# Distances are in line heights.
NARROWEST_GUTTER = 0.8
EDGE_TOLERANCE = 0.4
NEARBY = 6
FEWEST_ALIGNED = 2


class RapidOcr:
    dpi = 200

    def __init__(self, cache: OcrCache | None) -> None:
        self._cache = cache

    def read(self, picture: Image, dpi: int) -> Reading:
        picture = fromarray(without_badges(np.asarray(picture)))  # it takes a key in a disc for a picture
        upright = Reading(self._lines(picture), picture=picture)
        if len(upright.lines) < FEWEST_LINES or _quality(upright.lines) >= GOOD_QUALITY:
            return upright
        # It cannot tell which way up a page is, so the likely ways are tried.
        is_sideways = 2 * sum(map(_is_level, upright.lines)) < len(upright.lines)
        for turn in (90, 270) if is_sideways else (180,):
            turned = picture.rotate(-turn, expand=True)
            if _quality(lines := self._lines(turned)) >= GOOD_QUALITY:
                return Reading(lines, turn, picture=turned)
        return upright

    def _lines(self, picture: Image) -> list[list[Word]]:
        question = ("rapidocr", _version(), _SETTINGS)
        lines = json.loads(cached_answer(self._cache, picture, question, lambda: json.dumps(_recognise(picture))))
        lines = split_at_gutters([[Word(*word) for word in line] for line in lines])
        return with_hanging_keys(picture, [line for line in lines if not _is_hatching(line)], self._word)

    def _word(self, picture: Image) -> tuple[str, float]:
        question = ("rapidocr", _version(), _SETTINGS, "one word")
        text, confidence = json.loads(
            cached_answer(self._cache, picture, question, lambda: json.dumps(_spell(picture)))
        )
        return text, confidence


def _run(picture: Image, is_page: bool) -> Any:
    engine = _loaded()
    try:
        return engine(picture.convert("RGB"), use_det=is_page, return_word_box=is_page)
    except Exception as error:  # its errors, and those of onnxruntime, share no base class
        raise OcrError(str(error)) from error


def _spell(picture: Image) -> tuple[str, float]:
    result = _run(picture, is_page=False)
    return (result.txts[0].strip(), float(result.scores[0])) if getattr(result, "txts", None) else ("", 0)


def _is_hatching(line: list[Word]) -> bool:
    """Whether a line is one Chinese character alone, which is how it reads a few strokes of a drawing."""
    return len(line) == 1 and len(line[0].text) == 1 and east_asian_width(line[0].text) == "W"


def _recognise(picture: Image) -> list[list[Word]]:
    result = _run(picture, is_page=True)
    found = getattr(result, "word_results", ()) if getattr(result, "txts", None) else ()
    return [[_word(*word) for word in line] for line in found if line]


@cache
def _version() -> str:
    try:
        return metadata.version("rapidocr")
    except metadata.PackageNotFoundError as error:
        raise OcrError(str(error)) from error


def _is_level(line: list[Word]) -> bool:
    width = max(word.x1 for word in line) - min(word.x0 for word in line)
    return width > (max(word.y1 for word in line) - min(word.y0 for word in line)) / 2


def _quality(lines: list[list[Word]]) -> float:
    """The mean confidence of the characters, counting none for those in lines that stand on end."""
    good = sum(word.confidence * len(word.text) for line in lines if _is_level(line) for word in line)
    return good / max(sum(len(word.text) for line in lines for word in line), 1)


def _word(text: str, confidence: float, corners: list[list[int]]) -> Word:
    xs, ys = zip(*corners, strict=True)
    return Word(text, int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys)), float(confidence))


@cache
def _loaded() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        rapidocr = import_module("rapidocr")
    except ImportError as error:
        raise OcrError(str(error)) from error
    settings = dict(_SETTINGS)
    # Unless it is given each model's path, it may download one.
    for stage in ("Det", "Cls", "Rec"):
        models = sorted((Path(str(rapidocr.__file__)).parent / "models").glob(f"*_{stage.lower()}_*.onnx"))
        if not models:
            raise OcrError(f"rapidocr was installed without its {stage} model")
        settings[f"{stage}.model_path"] = str(models[0])
    return rapidocr.RapidOCR(params=settings)


def split_at_gutters(lines: list[list[Word]]) -> list[list[Word]]:
    """Cut at each wide gap that ends where the lines above or below begin."""
    opens_column = partial(_opens_column, openings=[line[0] for line in lines])
    return [part for line in lines for part in split_between(line, opens_column)]


def _opens_column(before: Word, word: Word, openings: list[Word]) -> bool:
    height = word.y1 - word.y0
    if word.x0 - before.x1 < NARROWEST_GUTTER * height:
        return False
    nearby = (opening for opening in openings if abs(opening.y0 - word.y0) < NEARBY * height)
    return sum(abs(opening.x0 - word.x0) < EDGE_TOLERANCE * height for opening in nearby) >= FEWEST_ALIGNED
