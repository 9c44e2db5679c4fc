import pymupdf
import pytest

from support.pdfs import At, Sheet, build_pdf, heading

BODIES = [f"The {room} is cold and bare." for room in ("stair", "crypt", "well", "vault", "nave", "cell")]


def book(extras):
    return build_pdf([Sheet(placed=[*extras(n), At(54, 120, body)]) for n, body in enumerate(BODIES, 1)])


def with_role(document, role):
    return [line.text for page in document.pages for line in page.lines if line.role == role]


def test_running_heads_and_page_numbers_are_kept_out_of_the_text(read_built):
    def extras(n):
        head = "The Sunken Keep" if n % 2 else "Rumours" if n == 2 else "The Cellars"
        return [At(54, 40, head), At(300, 760, f"- {n + 10} -")]

    document = read_built(book(extras))
    assert [page.text for page in document.pages] == BODIES
    assert with_role(document, "running_head")[:4] == ["The Sunken Keep", "- 11 -", "Rumours", "- 12 -"]


def test_a_foot_that_holds_the_page_number_is_known_by_it(read_built):
    document = read_built(book(lambda n: [At(54, 760, f"K2 The Sunken Keep, page {n}")]))
    assert [page.text for page in document.pages] == BODIES


@pytest.mark.parametrize(
    "opening",
    [lambda n: heading(f"Room {n}", 10), lambda n: heading(f"Dungeon Level {n}", 18), lambda n: heading(str(n), 20)],
    ids=["room", "level", "key"],
)
def test_numbered_headings_that_open_every_page_are_text(read_built, opening):
    assert with_role(read_built(book(lambda n: [At(54, 60, opening(n))])), "running_head") == []


def test_a_large_title_is_text_where_it_first_stands(read_built):
    document = read_built(book(lambda n: [At(54, 60, heading("The Sunken Keep", 18))]))
    assert [page.page for page in document.pages if "Sunken" in page.text] == [1]


@pytest.mark.parametrize(
    "stamp",
    ["Ann Lee (Order #1234567)", "Licensed to Ann Lee", "shop.example #991, Ann Lee <ann@example.org>, May 3, 2020"],
)
def test_a_buyers_stamp_is_known_even_on_a_single_page(read_page, stamp):
    page = read_page(Sheet(columns=[["The sword was purchased by a knight."]], placed=[At(20, 785, stamp)]))
    assert page.text == "The sword was purchased by a knight."
    assert [line.text for line in page.lines if line.role == "watermark"] == [stamp]


def test_a_name_aslant_across_every_page_is_a_watermark(read_built):
    pdf = book(lambda n: [])
    for page in pdf:
        page.insert_text((150, 500), "Ann Lee", fontsize=60, morph=(pymupdf.Point(150, 500), pymupdf.Matrix(45)))
    document = read_built(pdf)
    assert [page.text for page in document.pages] == BODIES
    assert with_role(document, "watermark") == ["Ann Lee"] * len(BODIES)


def test_an_entry_is_not_lost_because_other_pages_open_with_one_same_line(read_built):
    entry = "4. Guard Room. Dust lies thick on the benches, and a rusty halberd leans by the door."
    pdf = build_pdf(
        [["Roll for wandering monsters.", f"The {word} is dark."] for word in ("hall", "loft", "pit")] + [[entry]]
    )
    assert read_built(pdf).pages[3].text == entry


def test_a_head_set_close_above_the_text_is_known_by_repeating(read_built):
    texts = [f"The {word} is dark." for word in ("hall", "loft", "pit", "well")]
    pdf = build_pdf([[f"The Sunken Keep\n{text}"] for text in texts])
    assert [page.text for page in read_built(pdf).pages] == texts
