import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelake_core.books.documents.characters import clean_text
from support.pdfs import At, Sheet, Text, heading, run_in


def texts(page):
    return [line.text for line in page.lines]


def test_a_line_says_where_its_opening_style_ends(read_page):
    title, entry = read_page([heading("The Mill", size=18), run_in("1. Cellar.", "Rats nest here.")]).lines
    assert (title.size, title.is_bold, title.lead_chars, title.bold_chars) == (18, True, 8, 8)
    assert entry.text[: entry.lead_chars] == entry.text[: entry.bold_chars] == "1. Cellar."
    assert (title.block, entry.block) == (0, 1)


def test_a_bold_name_after_a_plain_number_counts_as_bold(read_page):
    (line,) = read_page([("4.", Text("Loft", bold=True), "Bats roost here.")]).lines
    assert (line.is_bold, line.text[: line.lead_chars], line.text[: line.bold_chars]) == (False, "4.", "4. Loft")


@pytest.mark.parametrize("key", ["12.", "B3", "(7)", "•"])
def test_a_key_joins_the_heading_across_a_tab(read_page, key):
    page = read_page(Sheet(placed=[At(54, 100, heading(key)), At(96, 100, heading("Guard Room"))]))
    assert texts(page) == [f"{key} Guard Room"]
    assert page.lines[0].lead_chars == len(page.text)


def test_list_numbers_drawn_after_all_the_text_find_their_lines(read_page):
    placed = [At(80, 100, "Cellar"), At(80, 120, "Loft"), At(80, 140, "Yard"), At(54, 100, "1."), At(54, 120, "2.")]
    assert texts(read_page(Sheet(placed=placed))) == ["1. Cellar", "2. Loft", "Yard"]


def test_map_labels_on_one_baseline_stay_apart(read_page):
    assert texts(read_page(Sheet(placed=[At(100, 100, "1"), At(130, 100, "2")]))) == ["1", "2"]


def test_a_contents_page_number_does_not_key_the_next_column(read_page):
    placed = [At(54, 100, "Rumours"), At(280, 100, "3"), At(54, 112, "Town"), At(280, 112, "4"), At(302, 100, "Crypt")]
    assert "3 Crypt" not in read_page(Sheet(placed=placed)).text


def test_words_pulled_apart_by_justifying_are_one_line(read_page):
    first = read_page(["The stair winds down to a door"]).lines[0]
    last_x = first.x1 - (lambda line: line.x1 - line.x0)(read_page(["adamantine"]).lines[0])
    placed = [At(54, 100, first.text), At(54, 112, "of"), At(84, 112, "solid"), At(last_x, 112, "adamantine")]
    assert texts(read_page(Sheet(placed=placed))) == [first.text, "of solid adamantine"]


def test_text_drawn_many_times_for_an_outline_is_read_once(read_page):
    copies = [At(100 + dx, 100 + dy, heading("Hall of Bells", 20)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    assert (
        texts(read_page(Sheet(placed=[*copies, At(100, 200, heading("Hall of Bells", 20))]))) == ["Hall of Bells"] * 2
    )


def test_ligatures_on_the_page_are_spelled_out(read_page):
    (line,) = read_page([run_in("1. ﬁrst ﬂoor", "is bare.")]).lines
    assert (line.text, line.text[: line.bold_chars]) == ("1. first floor is bare.", "1. first floor")


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("1.\u200b Ha\u2060ll\ufeff", "1. Hall"),
        ("Ho\u0308hle\u00a0\t2", "Höhle 2"),
        ("Kel\u00adler\u00ad ", "Keller-"),
        ("a\0b\ud800", "ab\ufffd"),
        ("½ mile, 10′ × 5′, m²", "½ mile, 10′ × 5′, m²"),
    ],
    ids=["zero-width", "accents", "soft-hyphens", "unstorable", "symbols"],
)
def test_characters_are_folded(stored, typed):
    assert clean_text(stored) == typed


@given(st.text(st.characters(exclude_categories=())))
def test_cleaned_text_is_one_storable_line(text):
    cleaned = clean_text(text)
    assert b"\0" not in cleaned.encode()
    assert cleaned == " ".join(cleaned.split()) == clean_text(cleaned)


@pytest.mark.parametrize("size", [12, 24])
def test_a_map_label_beside_a_keyed_heading_stays_apart(read_page, size):
    placed = [At(60, 100, heading("#5", size)), At(80 + size, 100, heading("#4 - Engine Room"))]
    assert sorted(texts(read_page(Sheet(placed=placed)))) == ["#4 - Engine Room", "#5"]
