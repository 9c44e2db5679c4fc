"""The CPU of `correct` on a map and on a book that have 500 corrections, against the same with one."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pymupdf
from measure import LORELAKE, report, usage
from PIL import Image

MANY = 500
REPEATS = 3
AREAS_PER_PAGE = 10
OBJECTS_PER_ROW = 70
COLOURS = {"grass": (48, 192, 64), "house": (224, 48, 32)}


def write_book(path: Path) -> None:
    with pymupdf.open() as book:
        for key in range(1, MANY + AREAS_PER_PAGE + 1):
            if not (place := (key - 1) % AREAS_PER_PAGE):
                page = book.new_page()
            name = "".join(chr(ord("a") + int(digit)) for digit in str(key))
            text = f"Two goblins guard {key} gp in this stone room. A door in the north wall leads to a corridor."
            page.insert_text((60, 80 + 70 * place), f"{key}. Hall of Ur{name}", fontname="hebo", fontsize=13)
            page.insert_text((60, 100 + 70 * place), text, fontname="tiro")
        book.save(path)


def write_map(path: Path) -> None:
    labels = np.tile(np.pad(np.ones((5, 5), int), 1), (OBJECTS_PER_ROW, OBJECTS_PER_ROW))
    Image.fromarray(np.array([*COLOURS.values()], np.uint8)[labels]).save(path)
    classes = [
        {"name": name, "hex": "#" + bytes(colour).hex(), "intent_type": intent}
        for (name, colour), intent in zip(COLOURS.items(), ["terrain_shader", "object_placement"], strict=True)
    ]
    path.with_name("catalog.json").write_text(json.dumps({"classes": classes}))


def book_entry(number: int) -> str:
    return f'action = "rename-area"\nfile = "keep.pdf"\narea = {number + 1}\nname = "Mine"'


def map_entry(number: int) -> str:
    row, column = divmod(number, OBJECTS_PER_ROW)
    return f'action = "drop-object"\nfile = "town.png"\nobject = {{ pixel = [{3 + 7 * column}, {3 + 7 * row}] }}'


def one_more(lake: Path, entries: list[str], command: list[object]) -> float:
    seconds = []
    (lake / "corrections.toml").write_text("".join(f'[[correction]]\n{one}\nreason = "Why"\n' for one in entries))
    usage([*LORELAKE, "correct", "apply", "--lake", lake])
    for _ in range(REPEATS):
        seconds.append(usage([*LORELAKE, "correct", *command, "--reason", "Why", "--lake", lake]).cpu_seconds)
        usage([*LORELAKE, "correct", "undo", "--lake", lake])
    return statistics.median(seconds)


def main(scratch: Path) -> bool:
    library, lake = scratch / "library", scratch / "lake"
    library.mkdir()
    write_book(library / "keep.pdf")
    write_map(library / "town.png")
    usage([*LORELAKE, "run", library, "--lake", lake])
    verdicts = []
    for name, entry, command in (
        ("book", book_entry, ["drop-area", "keep.pdf", MANY + 1]),
        ("map", map_entry, ["drop-object", "town.png", "3,486"]),
    ):
        many, few = (one_more(lake, [*map(entry, range(count))], command) for count in (MANY, 1))
        verdicts.append(report(f"one more on a {name} with {MANY} against one, CPU seconds", many, few, limit=3))
    return all(verdicts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder)))
