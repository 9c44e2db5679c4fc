"""A library whose names and words are markup, formulas, control codes and paths."""

import os

from support.lakes import ROOM_TEXT, write_map
from support.maps import catalog
from support.pdfs import At, Sheet, Text, heading, write_pdf

TITLE = "=Tomb: [[Part]] #2 | <b>Why?</b>"
MARKUP = "<script>x</script> [[Nowhere]] ![a](b) **bold** `code` #tag %%hidden%% $x$ ==lit== &amp; a;=1+1"
# Windows cannot hold such names at all.
CONTROLS = "" if os.name == "nt" else "\x1b[31m\x07\nFORGED"
ODD_STEM = f"=cmd{CONTROLS}\x9b\u202e"
ODD_CLASS = "=../../[red]hut"
ROOMS = ("Gate [[x]]", "Hall #1 | East", "Cellar", "Cellar", "Vault")


def write_awkward_book(path, title, flavour):
    path.parent.mkdir(parents=True, exist_ok=True)
    texts = [
        f"{ROOM_TEXT} {MARKUP}",
        f"{ROOM_TEXT} A stair leads to area 5.",
        ROOM_TEXT,
        ROOM_TEXT,
        ROOM_TEXT + flavour,
    ]
    entries = [part for key, text in enumerate(texts) for part in (heading(f"{key + 1}. {ROOMS[key]}"), text)]
    labels = [At(120 + 70 * key, 200 + 90 * (key % 3), Text(str(key), 9)) for key in range(1, 6)]
    return write_pdf(path, [[heading(title, size=22), *entries], Sheet(placed=labels, pictures=[(60, 60, 550, 700)])])


def write_awkward_library(folder):
    write_awkward_book(folder / f"{ODD_STEM}.pdf", TITLE, " It is cold.")
    write_awkward_book(folder / "a" / "twin.pdf", "The Sunken Keep", " It is wet.")
    write_awkward_book(folder / "b" / "Twin.pdf", "THE SUNKEN KEEP", " It is dry.")
    write_pdf(folder / "essay.pdf", [[heading("Aux", size=22), "Some thoughts on the weather, at no great length."]])
    (folder / f"broken{CONTROLS}.pdf").write_text("no book")
    write_map(folder / "maps" / f"{ODD_STEM}.png", catalog(house={"name": ODD_CLASS, "expected_count": 40}))
    write_map(folder / "maps" / "hamlet.png", house=[(5, 5, 15, 15)])
    return folder
