"""A book's lines as passages of each kind."""

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelake_core.books.documents.model import Document, Line
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.documents.prose import Prose
from lorelake_core.books.passages.markdown import styled_runs, write_paragraph
from support.books import NAMES, PROSE, read_document, read_pages, rooms
from support.pdfs import At, Sheet, Text, build_pdf, heading, run_in

TITLE = heading("The Keep", 18)
PIECES = ["d4 Find\n1 Rope\n2 Oil", "3 Salt", "4", "• a lamp", "and so on", "TREASURE", "It holds:", "4. Loft. Bats."]
SPOKEN = "Cold air pours down the steps, and you smell wet ash."


def in_room_2(tmp_path, *paragraphs):
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2]), *paragraphs, *rooms([3, 4])])
    return [passage for passage in reading.passages if passage.area_id == "the-keep/1/2"][2:]


def test_an_entry_is_its_heading_and_its_text_under_the_headings_above(tmp_path):
    reading = read_pages(tmp_path, [TITLE, "A ruin on a hill.", *rooms([1, 2, 3])])
    assert [(one.kind, one.area_id, one.section, one.text) for one in reading.passages[:4]] == [
        ("heading", None, (), "The Keep"),
        ("prose", None, ("The Keep",), "A ruin on a hill."),
        ("heading", "the-keep/1/1", ("The Keep",), "1. Guard Room."),
        ("prose", "the-keep/1/1", ("The Keep", "1. Guard Room."), PROSE),
    ]


def test_bold_and_italics_are_kept_and_printed_stars_are_escaped(tmp_path):
    [passage] = in_room_2(tmp_path, ("Two", Text("giant rats", bold=True), "guard a", Text("ring", italic=True), "*"))
    assert passage.markdown == r"Two **giant rats** guard a *ring* \*"


@given(st.lists(st.tuples(st.text("ab *_\\<.", min_size=1, max_size=4), st.sampled_from("0123")), min_size=1))
def test_markdown_reads_back_as_its_text(runs):
    text, marks = "".join(part for part, _ in runs), "".join(mark * len(part) for part, mark in runs)
    line = Line(text, 0, 0, 1, 1, "", 10, False, False, 0, 0, 0, "body", emphasis=marks)
    _, markdown = write_paragraph(Prose(Document("", [])), [line])
    assert "".join(run.text for run in styled_runs(markdown)) == text


@pytest.mark.parametrize(
    ("paragraphs", "kinds"),
    [
        ([Text(SPOKEN, italic=True)], ["read_aloud"]),
        (["Read or paraphrase this:", SPOKEN], ["prose", "read_aloud"]),
        ([Text("The draught deals 1d6 damage to anyone below.", italic=True)], ["prose"]),
        ([SPOKEN], ["prose"]),
        (["The shelf holds:\n• a lamp\n• two jars of oil"], ["prose", "list_item", "list_item"]),
        (["The lamp that hangs by the door is very old\n- older than the keep."], ["prose"]),
        (["1. Lift the bar.\n2. Turn the wheel.\n3. Push the door."], ["list_item"] * 3),
    ],
)
def test_each_paragraph_gets_its_kind(tmp_path, paragraphs, kinds):
    assert [passage.kind for passage in in_room_2(tmp_path, *paragraphs)] == kinds


@pytest.mark.parametrize(
    "draw",
    [
        lambda page, box: page.draw_rect(box),
        lambda page, box: page.draw_rect(box, color=None, fill=(0.9, 0.9, 0.8), overlay=False),
        lambda page, box: page.draw_line(box.tl, box.bl, width=2),
    ],
    ids=["box", "shade", "bar"],
)
def test_a_frame_marks_text_to_read_aloud_unless_it_has_a_title(tmp_path, draw):
    sidebar = "The first lord built this hall for his hounds."
    pdf = build_pdf([[TITLE, *rooms([1, 2]), SPOKEN, *rooms([3]), run_in("History.", sidebar), *rooms([4])]])
    for text in (SPOKEN, sidebar):
        [found] = pdf[0].search_for(text)
        draw(pdf[0], pymupdf.Rect(50, found.y0 - 2, 400, found.y1 + 2))
    pdf.save(tmp_path / "book.pdf")
    passages = read_document(read_pdf(tmp_path / "book.pdf")).passages
    assert [passage.text for passage in passages if passage.kind == "read_aloud"] == [SPOKEN]


@pytest.mark.parametrize(
    ("printed", "rolls"),
    [
        ("1. Rope\n2. Oil\n3. Salt\n4. Nails", ["1", "2", "3", "4"]),
        ("1-2 Rope\n3 Oil\n4-5 Salt\n6+ Nails", ["1-2", "3", "4-5", "6+"]),
        ("1 - Rope\n2 - Oil\n3 - Salt\n4 - Nails", ["1", "2", "3", "4"]),
    ],
)
def test_a_dice_list_is_a_table(tmp_path, printed, rolls):
    _, table, after = in_room_2(tmp_path, "Roll for the chest:", printed, "It is not locked.")
    assert table.cells == [list(row) for row in zip(rolls, ["Rope", "Oil", "Salt", "Nails"], strict=True)]
    assert (table.kind, after.text) == ("table", "It is not locked.")


def test_a_die_and_a_word_head_their_table(tmp_path):
    lead, table = in_room_2(tmp_path, "The jar may hold\nd3 Find\n1 Rope\n2 Oil\n3 Salt")
    assert (lead.text, table.cells) == (
        "The jar may hold",
        [["d3", "Find"], ["1", "Rope"], ["2", "Oil"], ["3", "Salt"]],
    )


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14), st.sampled_from(["\n", None]))
def test_every_line_stands_in_one_passage(tmp_path_factory, pieces, separator):
    page = [*rooms([1, 2]), *([separator.join(pieces)] if separator else pieces), *rooms([3])]
    reading = read_pages(tmp_path_factory.mktemp("lines"), page)
    lines = sorted(line for passage in reading.passages for line in passage.lines)
    assert lines == list(range(1, len(reading.document.pages[0].lines) + 1))


def test_bullets_that_are_drawn_make_a_list(tmp_path):
    items = ["3 pale husks", "1 red skeleton"]
    pdf = build_pdf([Sheet(top=[TITLE, PROSE], placed=[At(80, 160 + 12 * n, item) for n, item in enumerate(items)])])
    for y in (157, 169):
        pdf[0].draw_circle((72, y), 1.5, fill=0)
    pdf.save(tmp_path / "book.pdf")
    passages = read_document(read_pdf(tmp_path / "book.pdf")).passages
    assert [one.text for one in passages if one.kind == "list_item"] == [f"• {item}" for item in items]


def test_a_table_that_opens_each_page_keeps_its_head(tmp_path):
    rows = [("d4", "Find"), ("1-2", "A coil of rope"), ("3-4", "A flask of oil")]
    placed = [At(60 + 90 * x, 40 + 24 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    passages = read_pages(tmp_path, *[Sheet(placed=[*placed, At(60, 300, PROSE, 400)])] * 3).passages
    assert [one.cells[0] for one in passages if one.cells] == [["d4", "Find"]] * 3


def test_a_table_keeps_its_rows_and_a_cell_of_several_lines(tmp_path):
    rows = [
        ["Goods", "Price", "Sold by"],
        ["Rope", "1 gp", "The miller, on market days only"],
        ["Oil", "2 sp", "Anyone"],
    ]
    placed = [
        At(60 + 90 * x, y, cell, 80) for y, row in zip((130, 146, 174), rows, strict=True) for x, cell in enumerate(row)
    ]
    passages = read_pages(tmp_path, Sheet(top=[TITLE], placed=[*placed, At(60, 220, PROSE, 400)])).passages
    assert [passage.cells for passage in passages] == [None, rows, None]


@pytest.mark.parametrize(
    "after",
    [
        ["WANDERING MONSTERS", "Roll once a turn for wolves."],
        [run_in("Random encounters:", "wolves, once a turn.")],
        [heading("Appendix", 10), "All about wolves."],
        ["Drawings of wolves released under a Creative Commons licence."],
    ],
)
def test_the_last_room_ends_where_the_key_does(tmp_path, after):
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2, 3]), "A key lies under the mat.", *after])
    assert reading.texts["the-keep/1/3"] == f"3. Damp Passage. {PROSE}\nA key lies under the mat."
    assert reading.passages[-1].area_id is None


def test_a_paragraph_in_larger_type_does_not_end_its_entry(tmp_path):
    kinds = [passage.kind for passage in in_room_2(tmp_path, Text(f"{SPOKEN}\n{SPOKEN}", 12), "The ash is cold.")]
    assert kinds == ["prose", "prose"]


def test_text_that_is_drawn_out_of_turn_stays_with_the_entry_above_it(tmp_path):
    corners = {1: (54, 120), 2: (54, 300), 3: (330, 120), 4: (330, 300)}
    entries = [At(x, y, run_in(f"{key}. {NAMES[key]}.", PROSE), 220) for key, (x, y) in corners.items()]
    across = At(200, 186, "A banner that is drawn over both columns", 400)
    reading = read_pages(tmp_path, Sheet(top=[TITLE], placed=[*entries, At(54, 176, "A rat nests here."), across]))
    assert "A rat nests here." in reading.texts["the-keep/1/1"]
