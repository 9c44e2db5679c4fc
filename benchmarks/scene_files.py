"""The CPU of `extract` against the same without scene.glb and the terrain files.

python benchmarks/scene_files.py [MAP...]
"""

import sys
import tempfile
from pathlib import Path

from measure import EXAMPLES, LORELAKE, report, usage

WITHOUT_THEM = """
import sys, types
sys.modules["lorelake_core.maps.outputs.gltf"] = types.SimpleNamespace(scene_glb=None)
from lorelake._cli import main
from lorelake_core.maps.outputs.scene_files import FinishedMap
FinishedMap.has_ground = False
main()
"""


def compare(image: Path, scratch: Path) -> bool:
    commands = [
        [*start, "extract", image, "--out", scratch / str(number)]
        for number, start in enumerate([LORELAKE, [sys.executable, "-c", WITHOUT_THEM]])
    ]
    rounds = [[usage(command).cpu_seconds for command in commands] for _ in range(3)]
    return report(f"{image.name}, CPU seconds", *map(min, zip(*rounds, strict=True)), limit=2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        images = [*map(Path, sys.argv[1:])] or [EXAMPLES / "maps/town.png"]
        verdicts = [compare(image, Path(folder)) for image in images]
    sys.exit(not all(verdicts))
