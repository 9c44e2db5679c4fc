"""The generator of training books repeats itself, and its labels agree with what it prints."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

SCRIPT = Path(__file__).parents[2] / "training" / "generate_books.py"


def generate(folder: Path, count: int, seed: int = 0) -> dict[str, bytes]:
    subprocess.run([sys.executable, SCRIPT, folder, "--count", str(count), "--seed", str(seed)], check=True)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    made = tmp_path_factory.mktemp("made")
    generate(made, 20)
    return made


@pytest.mark.slow
def test_the_same_seed_gives_the_same_books(folder: Path, tmp_path: Path) -> None:
    again = generate(tmp_path, 5)
    assert len(again) == 10
    assert again == {name: (folder / name).read_bytes() for name in again}


@pytest.mark.slow
def test_every_labelled_key_is_printed_on_its_page(folder: Path) -> None:
    groups = set()
    for path in folder.glob("*.truth.json"):
        truth = json.loads(path.read_text())
        with pymupdf.open(folder / truth["file"]) as book:
            pages = [words(page.get_text()) for page in book]
        areas = [area for site in truth["dungeons"] for level in site["levels"] for area in level["areas"]]
        assert len(pages) == truth["pages"] <= 10
        assert bool(areas) == (truth["group"] != "negative")
        for area in areas:
            # A member of a range, such as 17 in "16-18", is printed as that range.
            assert words(area.get("printed", area["key"])) in pages[area["page"] - 1], (path.name, area)
        groups.add(truth["group"])
    assert groups == {"keyed", "named", "negative"}
