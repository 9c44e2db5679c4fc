"""OCR by rapidocr, from the `ocr` extra."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from PIL.Image import Image

from lorelake_core.documents.ocr.words import OcrError, Reading, Word

LONGEST_SIDE_PX = 2400  # its memory grows with the picture


class RapidOcr:
    dpi = 200
    finds_columns = False

    def read(self, picture: Image, dpi: int) -> Reading:
        result = _loaded()(picture.convert("RGB"), return_word_box=True)
        found = getattr(result, "word_results", ()) if getattr(result, "txts", None) else ()
        return Reading([[_word(*word) for word in line] for line in found if line])


def _word(text: str, confidence: float, corners: list[list[int]]) -> Word:
    xs, ys = zip(*corners, strict=True)
    return Word(text, int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys)), confidence)


@cache
def _loaded() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        rapidocr = import_module("rapidocr")
    except ImportError as error:
        raise OcrError(str(error)) from error
    settings: dict[str, object] = {
        "Global.log_level": "critical",
        "Global.max_side_len": LONGEST_SIDE_PX,
        "Global.use_cls": False,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    # Unless it is given each model's path, it may download one.
    for stage in ("Det", "Cls", "Rec"):
        models = sorted((Path(str(rapidocr.__file__)).parent / "models").glob(f"*_{stage.lower()}_*.onnx"))
        if not models:
            raise OcrError(f"rapidocr was installed without its {stage} model")
        settings[f"{stage}.model_path"] = str(models[0])
    return rapidocr.RapidOCR(params=settings)
