"""Books with every kind of passage: as rows, and as a PDF."""

from lorelake._passages.book import BookText
from lorelake_core.books.passages.markdown import styled_runs
from support.lakes import ROOM_TEXT
from support.pdfs import At, Sheet, Text, heading, run_in, write_pdf

STATISTICS = "Goblin: AC 14, HD 1, #At 1, Dam 1d6, Mv 30', Sv F1, ML 7"


def passage(kind, markdown, area_id=None, section=(), cells=None):
    text = "".join(run.text for run in styled_runs(markdown))
    columns = {"kind": kind, "text": text, "markdown": markdown, "area_id": area_id, "cells": cells}
    return columns | {"page": 1, "section": list(section)}


def area(area_id, name, top=None, text=""):
    dungeon_id, level, key = area_id.split("/")
    columns = {"area_id": area_id, "dungeon_id": dungeon_id, "level": int(level), "key": key, "name": name}
    return columns | {"source_pages": [1], "box": top and [0, top, 9, top + 9], "text": text}


def book_of(areas, *passages):
    dungeons = [{"dungeon_id": name, "name": name.title()} for name in dict.fromkeys(a["dungeon_id"] for a in areas)]
    return BookText(dungeons, areas, [row | {"position": at} for at, row in enumerate(passages, start=1)])


def write_whole_book(path, title="The Weeping Mill", creature="goblins", statistics=STATISTICS):
    """A real book with text before and after its key, a list, a dice table and a stat block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    front = [
        heading(title, size=22),
        heading("Background", 15),
        "The miller drowned his brother in the race, and the wheel has turned by itself ever since that night.",
    ]
    key = [
        heading("1. Yard"),
        "A tapestry on the gate shows a dragon. The path runs on to #3, past a cart that has lost both wheels.",
        "• A rake leans on the wall.",
        "• A pail stands by the well.",
        heading("2. Loft"),
        (
            "Sacks lie in heaps under the rafters, and one of them hides a",
            Text("silver sickle", bold=True),
            "in its flour.",
        ),
        run_in("Noise:", "Any shout is heard at once in rooms 3 and 4, whose occupants come to look."),
        heading("3. Wheel Pit"),
        f"Two {creature} fish from the axle of the wheel, and attack anyone who comes down the ladder to them.",
        statistics,
        heading("4. Cellar"),
        ROOM_TEXT.replace("goblins", creature),
    ]
    rolls = ["A wet footprint appears.", "The wheel stops dead.", "Flour falls like snow.", "Someone weeps below."]
    placed = [At(54, 170, Text("d4", bold=True)), At(100, 170, Text("Omen", bold=True))]
    placed += [
        At(x, 170 + 14 * roll, text) for roll, row in enumerate(rolls, 1) for x, text in ((54, str(roll)), (100, row))
    ]
    back = Sheet(columns=[[heading("Appendix: Omens", 18), "Roll once in each hour of the night."]], placed=placed)
    return write_pdf(path, [front, key, back])
