"""The CPU time to read a map's keys, against Tesseract's on the same picture.

    python benchmarks/map_keys.py [PICTURE ...]

With no picture it draws three maps. Both readers start from the file, and use one thread.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_THREAD_LIMIT="1")  # numpy reads this as it loads

import random
import sys
import tempfile
import time
from pathlib import Path

from measure import report, usage
from PIL import Image, ImageDraw, ImageFont

from lorelake_core.books.level_maps.pixel_keys import read_marks

ROOMS_ACROSS = 6
REPEATS = 3


def draw_map(path: Path, side_px: int) -> Path:
    """Numbered rooms with gridded floors, in hatched rock."""
    chance, picture = random.Random(0), Image.new("RGB", (side_px, side_px), "white")
    draw, plot = ImageDraw.Draw(picture), side_px // ROOMS_ACROSS
    square = plot // 7
    for _ in range(6000):
        x, y = chance.uniform(0, side_px), chance.uniform(0, side_px)
        draw.line((x, y, x + chance.uniform(-square, square), y + chance.uniform(-square, square)), "black")
    for room in range(ROOMS_ACROSS**2):
        left, top = room % ROOMS_ACROSS * plot + square, room // ROOMS_ACROSS * plot + square
        right, bottom = left + 5 * square, top + 5 * square
        draw.rectangle((left, top, right, bottom), "white", "black", square // 5)
        for step in range(square, 5 * square, square):
            draw.line((left + step, top, left + step, bottom), "gray")
            draw.line((left, top + step, right, top + step), "gray")
        centre = (left + right) / 2, (top + bottom) / 2
        draw.text(centre, str(room + 1), "black", ImageFont.load_default(1.4 * square), "mm")
    picture.save(path)
    return path


def reading_seconds(path: Path) -> float:
    started_at = time.process_time()
    with Image.open(path) as picture:
        read_marks(picture)
    return time.process_time() - started_at


def compare(path: Path) -> bool:
    # Mode 11 looks for scattered text. The default takes a map for a picture, and skips most of it.
    tesseract = ["tesseract", path, "stdout", "--psm", "11"]
    rounds = [(reading_seconds(path), usage(tesseract).cpu_seconds) for _ in range(REPEATS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return report(f"{path.name}, CPU seconds against Tesseract", ours, theirs, limit=1)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(name) for name in sys.argv[1:]]
        paths = paths or [draw_map(Path(folder, f"{side}px.png"), side) for side in (600, 1200, 2400)]
        verdicts = [compare(path) for path in paths]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
