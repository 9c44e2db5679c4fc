import pymupdf
import pytest

from lorelake._report.build import build_report
from lorelake_warehouse.store import Store
from support.lakes import ROOM_TEXT, refresh, rows
from support.pdfs import heading, write_pdf
from support.whole_book import STATISTICS, write_whole_book

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def open_book(tab, example_report):
    return lambda name, anchor="": tab.goto(f"{(example_report / 'books' / f'{name}.html').as_uri()}#{anchor}")


def chosen(tab):
    return tab.text_content(".area.chosen h3")


def test_the_chosen_areas_heading_is_marked_on_its_page(tab, open_book, example_lake):
    ((area_id, page, box, width),) = rows(
        example_lake,
        "select area_id, page, box, width_pt from areas join pages using (source_id) "
        "where name = 'Drowned Gallery' and page = source_pages[1]",
    )
    open_book("the-salt-stair", area_id)
    assert tab.locator(".area.chosen .chip").all_text_contents() == ["Zombie ×4"]
    tab.click(".sides :text('Page')")
    assert tab.get_attribute(".leaf img", "src").endswith(f"/{page}.jpg")
    picture, mark = (tab.locator(part).bounding_box() for part in (".leaf img", ".leaf .chosen"))
    scale = picture["width"] / width
    middle = (mark["x"] + mark["width"] / 2 - picture["x"], mark["y"] + mark["height"] / 2 - picture["y"])
    assert middle == pytest.approx(((box[0] + box[2]) / 2 * scale, (box[1] + box[3]) / 2 * scale), abs=1)

    tab.click(".leaf a[title='9 Brine Lake']")
    tab.wait_for_selector(".area.chosen:has-text('Brine Lake')")


def test_a_book_is_run_from_the_keyboard(tab, open_book):
    open_book("the-salt-stair")
    for keys, area in [("jjj", "3 Weighing Hall"), ("k", "2 The Stair"), ("/9\n", "9 Brine Lake")]:
        tab.keyboard.type(keys)
        assert chosen(tab) == area
    tab.keyboard.type("m")
    assert tab.is_visible(".leaf .chosen") and tab.is_hidden("#level-map")
    tab.keyboard.type("m/potion")
    assert tab.text_content(".pin[aria-current]:visible text") == "9" and tab.is_hidden("#viewer")
    assert tab.locator("#outline a:visible").all_text_contents() == ["5Tool Store"]


def test_the_find_box_takes_a_key_however_it_is_typed_and_a_sites_name(tab, open_book):
    open_book("the-salt-stair")
    for typed, area in [("room 8", "8 Drowned Gallery"), ("#3", "3 Weighing Hall"), ("9.", "9 Brine Lake")]:
        tab.keyboard.type(f"/{typed}\n")
        assert chosen(tab) == area
    open_book("trouble-at-wickerford")
    last = tab.locator(".dungeon").last
    tab.keyboard.type(f"/{last.locator('h2').text_content()}\n")
    assert last.locator(".area.chosen").count() == 1


def test_escape_goes_back_to_the_chosen_area_and_its_page(tab, open_book):
    open_book("the-salt-stair")
    tab.keyboard.type("jm]")
    tab.evaluate("scrollTo(0, document.body.scrollHeight)")
    tab.keyboard.press("Escape")
    assert tab.is_visible(".leaf .chosen") and 0 < tab.locator(".area.chosen").bounding_box()["y"] < 400


def test_a_page_with_no_picture_says_why(tab, open_book):
    open_book("trouble-at-wickerford", "page=1")
    seen = []
    for _ in range(4):
        tab.keyboard.type("]")
        seen.append((tab.text_content("#page-number"), tab.inner_text(".leaf")))
    assert [number for number, _ in seen] == ["2", "3", "4", "5"]
    assert any("has no picture. The report draws only" in text for _, text in seen)


def test_over_http_the_pdf_button_says_why_it_cannot_open_the_file(browser, example_report):
    with browser.new_context(offline=True) as context:
        context.route("**/*", lambda route: route.fulfill(path=example_report / route.request.url.split("/", 3)[3]))
        tab = context.new_page()
        tab.goto("http://127.0.0.1/books/the-salt-stair.html")
        tab.click("text=Open the PDF")
        assert "the-salt-stair.pdf" in tab.inner_text("dialog:visible")


def test_on_a_phone_back_closes_the_page_and_the_title_stays_in_sight(tab, open_book):
    tab.set_viewport_size(PHONE)
    open_book("the-salt-stair")
    tab.click("#dock [data-panel=page]")
    tab.go_back()
    assert tab.is_hidden("#side") and tab.is_visible(".masthead .place") and "the-salt-stair" in tab.url


def test_references_to_areas_are_links_and_disputes_are_shown(tab, open_book):
    open_book("the-salt-stair")
    assert "the keys jump from 5 to 7" in tab.text_content(".dispute")
    assert not tab.locator(".area a", has_text="area 6").count()  # it has no entry
    tab.click(".area a:text('area 8')")
    tab.wait_for_selector(".area.chosen:has-text('Drowned Gallery')")


def test_on_a_phone_the_outline_and_the_page_open_over_the_key(tab, open_book, example_report):
    tab.set_viewport_size(PHONE)
    fits = "document.documentElement.scrollWidth <= innerWidth"
    tab.goto((example_report / "index.html").as_uri())
    assert tab.evaluate(fits)
    open_book("the-salt-stair")
    assert tab.evaluate(fits) and tab.is_hidden("#outline") and tab.is_hidden("#viewer")
    tab.click("[data-panel=outline]")
    tab.click("#outline a:has-text('Brine Lake')")
    tab.click(".area.chosen .folio")
    assert tab.is_hidden("#outline") and 0 < tab.locator(".leaf .chosen").bounding_box()["y"] < PHONE["height"]


def test_printing_gives_the_chosen_dungeons_whole_key_and_no_other(tab, open_book, example_lake):
    areas = rows(
        example_lake,
        "select dungeon_id, areas.name from areas join sources using (source_id) "
        "where sources.name = 'trouble-at-wickerford.pdf' order by all",
    )
    wanted = areas[0][0]
    assert areas[-1][0] != wanted
    open_book("trouble-at-wickerford", wanted)
    with pymupdf.open(stream=tab.pdf(), filetype="pdf") as printed:
        text = "".join(page.get_text(flags=0) for page in printed)
    assert [name for _, name in areas if name in text] == [name for dungeon, name in areas if dungeon == wanted]
    assert "Print the key" not in text and "Library" not in text


@pytest.fixture(scope="module")
def whole_books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    write_whole_book(folder / "library" / "mill.pdf")
    essay = [[heading(f"Of {subject}", 16), *[ROOM_TEXT] * 8] for subject in ("Dust", "Doors", "Chests")]
    write_pdf(folder / "library" / "essay.pdf", essay)
    refresh(folder / "lake", folder / "library")
    build_report(Store(folder / "lake"), folder / "report", workers=1)
    return folder


@pytest.mark.parametrize("name", ["mill", "essay"])
def test_every_passage_has_an_address_that_leads_to_it(tab, whole_books, name):
    query = f"select position from passages join sources using (source_id) where name = '{name}.pdf' order by all"
    anchors = [f"p{position}" for (position,) in rows(whole_books / "lake", query)]
    tab.set_viewport_size(PHONE)
    tab.goto(f"{(whole_books / 'report' / 'books' / f'{name}.html').as_uri()}#{anchors[-1]}")

    assert tab.eval_on_selector_all("#key [id^=p]", "all => all.map((one) => one.id)") == anchors
    assert 0 < tab.locator(":target").bounding_box()["y"] < PHONE["height"] < tab.evaluate("scrollY")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_has_the_sections_round_the_key_and_each_kind_of_passage(tab, whole_books):
    tab.goto((whole_books / "report" / "books" / "mill.html").as_uri())

    assert tab.locator(".area li").all_text_contents() == ["A rake leans on the wall.", "A pail stands by the well."]
    assert tab.text_content(".area .stat-block:visible") == STATISTICS
    assert tab.inner_text("#key").count("Wheel Pit") == 1
    assert not tab.locator(".chip", has_text="dragon").count()
    tab.click("summary:text('Goblin: statistics')")
    assert tab.text_content(".area.chosen .stat-block:visible") == STATISTICS
    tab.keyboard.type("/omens\n")
    assert tab.text_content(":target") == "Appendix: Omens"
    assert tab.locator(".chapter tbody tr").last.locator("td").all_text_contents() == ["4", "Someone weeps below."]
