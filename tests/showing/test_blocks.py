"""Each kind of passage, in each of the forms that it is written in."""

import re

import pytest

from lorelake._exports.markdown.blocks import BlockWriter
from lorelake._passages.book import shown, without_title
from lorelake._passages.html import to_html
from lorelake._passages.terminal import Terminal
from support.whole_book import area, book_of, passage

GATE = "mill/1/1"
ENTRY = book_of(
    [area(GATE, "Gate"), area("mill/1/2", "Yard")],
    passage("heading", "**1. Gate**", GATE),
    passage("read_aloud", "Rain drums on the arch.", GATE),
    passage("read_aloud", "A bell rings.", GATE),
    passage("prose", r"**Trap:** a *thin* wire, \<b\>[red]" + "\x1b", GATE),
    passage("list_item", "• A rake", GATE),
    passage("list_item", "◦ Rusty", GATE),
    passage(
        "table",
        "d2 | Omen\n1 | **Fog**\n2 | Go to area 2",
        GATE,
        cells=[["d2", "Omen"], ["1", "Fog"], ["2", "Go to area 2"]],
    ),
    passage("stat_block", "**Porter**\nAC 12, HD 1", GATE),
).entry(GATE)


def texts(blocks):
    return [block.text for block in blocks]


def test_markdown():
    assert BlockWriter(lambda area_id, words: f"[[{area_id}|{words}]]").write(ENTRY, top_heading=4) == [
        "> [!quote] Read aloud\n> Rain drums on the arch.\n>\n> A bell rings.",
        r"**Trap:** a *thin* wire, &lt;b&gt;\[red\]\\x1b",
        "- A rake\n    - Rusty",
        "| d2 | Omen |\n| :-: | --- |\n| 1 | **Fog** |\n| 2 | Go to [[mill/1/2\\|area 2]] |",
        "> [!example] Statistics\n> **Porter**  \n> AC 12, HD 1",
    ]


def test_html():
    html = to_html(ENTRY)

    assert re.findall(r'id="p(\d+)"', html) == list("2345678")
    assert re.sub(r' id="p\d+" data-page="1" dir="auto"', "", html).splitlines() == [
        '<blockquote class="read-aloud"><p>Rain drums on the arch.</p><p>A bell rings.</p></blockquote>',
        r"<p><strong>Trap:</strong> a <em>thin</em> wire, &lt;b&gt;[red]\x1b</p>",
        '<ul><li>A rake</li><li class="nested">Rusty</li></ul>',
        '<div class="table"><table class="rolled"><thead><tr><th>d2</th><th>Omen</th></tr></thead><tbody>'
        "<tr><td>1</td><td><strong>Fog</strong></td></tr><tr><td>2</td>"
        '<td>Go to <a href="#mill/1/2">area 2</a></td></tr></tbody></table></div>',
        '<div class="stat-block"><p><strong>Porter</strong></p><p>AC 12, HD 1</p></div>',
    ]


def test_a_pipe(capsys):
    Terminal().blocks(ENTRY, is_entry=True)

    assert [line[4:] for line in capsys.readouterr().out.splitlines() if line] == [
        *("┃ Rain drums on the arch.", "┃", "┃ A bell rings."),
        r"Trap: a thin wire, <b>[red]\x1b",
        *("• A rake", "  ◦ Rusty"),
        *("┌────┬──────────────┐", "│ d2 │ Omen         │", "├────┼──────────────┤"),
        *("│  1 │ Fog          │", "│  2 │ Go to area 2 │", "└────┴──────────────┘"),
        *("░ Porter", "░ AC 12, HD 1"),
    ]


def test_a_terminal_has_bold_and_italics(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    Terminal().blocks(ENTRY)

    assert "\x1b[1mTrap:\x1b[0m a \x1b[3mthin\x1b[0m wire" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("bullets", "nested"),
    [("▸–▸", [1]), ("–▸–▸", [2]), ("•▸●", [1]), ("◦•◦", [2]), (["1.", "•", "2."], [1])],
)
def test_the_greater_bullet_is_the_outer_one_even_if_it_comes_second(bullets, nested):
    [block] = book_of([], *(passage("list_item", f"{bullet} A rake") for bullet in bullets)).opening()

    assert [at for at, item in enumerate(block.paragraphs) if item.is_nested] == nested


def test_a_title_over_two_headings_is_not_repeated():
    opening = book_of([], *(passage("heading", words) for words in ("The Weeping", "MILL", "Background"))).opening()

    assert texts(shown(without_title(opening, "The Weeping Mill"))) == ["Background"]
    assert without_title(opening, "The Mill") == opening


def test_a_dice_list_has_no_head():
    [block] = book_of([], passage("table", "1-2 | Fog\n3 | Rain", cells=[["1-2", "Fog"], ["3", "Rain"]])).opening()

    assert (block.table.head, len(block.table.rows), block.table.is_rolled) == ([], 2, True)


def test_a_number_of_a_tables_own_row_is_no_reference():
    table = passage("table", "1 | Fog\n2 | As \\#1", cells=[["1", "Fog"], ["2", "As #1"]])

    assert "<td>As #1</td>" in to_html(book_of([area(GATE, "Gate")], table).opening())


@pytest.mark.parametrize(
    ("kind", "first", "left"),
    [
        ("heading", "ROOM 1: GATE", []),
        ("heading", "Gate (1)", []),
        ("heading", "1. Gate (dim light)", ["(dim light)"]),
        ("prose", "1. Gate. It is shut.", ["It is shut."]),
        ("prose", "1. Gate hinges creak.", ["Gate hinges creak."]),
    ],
)
def test_a_heading_stays_only_where_it_says_more(kind, first, left):
    book = book_of([area(GATE, "Gate")], passage(kind, first, GATE))

    assert texts(book.entry(GATE)) == left
    assert book.heading_position(GATE) == (None if left else 1)


def test_areas_that_share_an_entry_print_it_once():
    first, second = area("mill/1/5", "Cells", top=50), area("mill/1/6", "Cells", top=50)
    book = book_of(
        [first, second], passage("heading", "5-6. Cells", "mill/1/5"), passage("prose", "Straw.", "mill/1/5")
    )

    assert texts(book.entry("mill/1/5")) == ["Straw."]
    assert '<a href="#mill/1/5">5. Cells</a>' in to_html(book.entry("mill/1/6"))


def test_an_entry_without_passages_comes_from_its_text():
    book = book_of([area(GATE, "Gate", text="1. Gate\nIt is *shut*.\n• A rake")])

    assert [(block.kind, block.text) for block in book.entry(GATE)] == [
        ("prose", "It is *shut*."),
        ("list_item", "A rake"),
    ]


def test_text_outside_the_key_goes_with_what_it_introduces():
    book = book_of(
        [area(GATE, "Gate"), area("mill/2/2", "Pit"), area("barn/1/3", "Stall")],
        passage("prose", "Background."),
        passage("heading", "The Mill"),
        passage("heading", "1. Gate", GATE),
        passage("heading", "Below"),
        passage("heading", "2. Pit", "mill/2/2"),
        passage("prose", "Aftermath."),
        passage("heading", "B. Barn"),
        passage("heading", "3. Stall", "barn/1/3"),
        passage("prose", "Credits."),
    )
    parts = [
        book.opening(),
        book.before("mill"),
        book.above("mill/2/2"),
        book.after("mill"),
        book.before("barn"),
        book.closing(),
    ]

    assert list(map(texts, parts)) == [
        ["Background."],
        ["The Mill"],
        ["Below"],
        ["Aftermath."],
        ["B. Barn"],
        ["Credits."],
    ]
