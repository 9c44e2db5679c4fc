"""Extracting a map against decoding it: as it is, and saved as JPEG 75.

    scenes.py [MAP]

MAP is a lossless map with NAME.catalog.json beside it. Without one, a town 4096 px square is drawn.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measure import report, usage
from PIL import Image, ImageDraw

from lorelake.scenes import extract_scene

TERRAIN = {"grass": "#a0d870", "forest": "#2a5a2a", "road": "#c8a878"}
OBJECTS = {"house": "#a04020", "wall": "#9a9080", "tower": "#707070"}
SIZE_PX, PLOT_PX = 4096, 56
EXTRACT = "import sys; from lorelake.scenes import extract_scene; extract_scene(*sys.argv[1:])"


def draw_town(path: Path) -> Path:
    chance = random.Random(0)
    image = Image.new("RGB", (SIZE_PX, SIZE_PX), TERRAIN["grass"])
    pen = ImageDraw.Draw(image)
    for _ in range(60):
        pen.circle((chance.randrange(SIZE_PX), chance.randrange(SIZE_PX)), chance.randint(60, 200), TERRAIN["forest"])
    for edge in range(0, SIZE_PX, 2 * PLOT_PX):
        pen.line((edge - 4, 0, edge + 4, SIZE_PX), TERRAIN["road"], width=5)
        pen.line((0, edge - 4, SIZE_PX, edge + 4), TERRAIN["road"], width=5)
    centres = range(PLOT_PX // 2, SIZE_PX, PLOT_PX)
    for x in centres:
        for y in centres:
            colour = chance.choice(list(OBJECTS.values()))
            pen.regular_polygon((x, y, chance.randint(10, 20)), 4, rotation=chance.randrange(90), fill=colour)
    image.save(path)
    groups = (("terrain_shader", TERRAIN), ("object_placement", OBJECTS))
    classes = [{"name": name, "hex": code, "intent_type": kind} for kind, row in groups for name, code in row.items()]
    path.with_suffix(".catalog.json").write_text(json.dumps({"classes": classes}), encoding="utf-8")
    return path


def cpu_seconds(work: Callable[[], object]) -> float:
    started_at = time.process_time()
    work()
    return time.process_time() - started_at


def against_decoding(image: Path, catalog: Path, limit: float) -> bool:
    def decode() -> None:
        with Image.open(image) as picture:
            picture.load()

    rounds = [(cpu_seconds(lambda: extract_scene(image, catalog)), cpu_seconds(decode)) for _ in range(5)]
    extracting, decoding = (min(times) for times in zip(*rounds, strict=True))
    count = len(extract_scene(image, catalog).instances)
    return report(f"{image.name} ({count} objects) against decoding it, CPU seconds", extracting, decoding, limit)


def main(scratch: Path) -> bool:
    lossless = Path(sys.argv[1]) if len(sys.argv) > 1 else draw_town(scratch / "town.png")
    catalog, jpeg = lossless.with_suffix(".catalog.json"), scratch / f"{lossless.stem}.jpg"
    with Image.open(lossless) as image:
        image.convert("RGB").save(jpeg, quality=75)
    # Memory comes first: a new process's peak starts from its parent's size.
    peaks = {path: usage([sys.executable, "-c", EXTRACT, path, catalog]).peak_mb for path in (lossless, jpeg)}
    print(f"{jpeg.name}, peak MB: {peaks[jpeg]:.0f}")
    verdicts = [
        report(f"{lossless.name}, peak MB against 300", peaks[lossless], 300, limit=1),
        against_decoding(lossless, catalog, limit=2),
        against_decoding(jpeg, catalog, limit=20),
    ]
    return all(verdicts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
