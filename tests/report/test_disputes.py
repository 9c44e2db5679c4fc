import shutil

import pytest

import lorelake
from lorelake._report.build import build_report
from lorelake._report.evidence import page_evidence
from lorelake_core.books.corrections.remedies import remedies
from lorelake_warehouse.store import Store
from support.corrections import correct
from support.engine import run_steps
from support.lakes import write_book, write_map
from support.maps import catalog

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disputes")
    write_book(folder / "in" / "keep.pdf", keys=(1, 3, 4, 5, 6))
    write_map(folder / "in" / "a.png", catalog(house={"name": MARKUP, "expected_count": 40}))
    write_map(folder / "in" / "b.png", catalog(tree={"expected_count": 3}))
    for number in range(30):
        write_map(folder / "in" / f"c{number}.png", catalog(house={"expected_count": 100 + number}))
    run_steps(folder / "the lake", folder / "in")
    build_report(Store(folder / "the lake"), folder / "out", workers=1)
    return folder


@pytest.fixture
def page(tab, folder):
    tab.goto((folder / "out" / "disputes.html").as_uri())
    return tab


def test_the_worst_come_first_and_the_rest_on_demand(page):
    headings = page.locator(".dispute h2")
    assert headings.all_inner_texts() == ["Class missing", "Key gap", *["Count drift"] * 28]
    page.get_by_role("button", name="Show more").press("Enter")
    assert headings.count() == 33
    assert page.locator(".dispute").nth(30).locator(":focus").count() == 1


def test_a_dispute_has_its_readings_evidence_and_commands(page, folder):
    [row] = lorelake.open(folder / "the lake").sql("from disputes where kind = 'key_gap'").to_dicts()
    card = page.locator(".dispute", has_text="Key gap")
    assert card.locator("dd").all_inner_texts() == ["1, 3", "2"]
    assert card.locator(".badge:visible").all_inner_texts() == ["Undecided"]
    assert card.locator("img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 600
    assert card.locator(".crop i").count() == 3  # both neighbours, and the name of the site
    assert "keep.pdf" in card.locator("header").inner_text()
    commands = [remedy.command for remedy in remedies(row, str(folder / "the lake"))]
    assert card.locator(".command code").all_inner_texts() == commands
    card.get_by_role("button", name="Copy").first.press("Enter")
    card.get_by_text("Copied").wait_for()
    page.get_by_role("searchbox").press("ControlOrMeta+V")
    assert page.get_by_role("searchbox").input_value() == commands[0]


def test_filters_survive_a_reload_and_names_stay_text(page):
    page.set_viewport_size({"width": 340, "height": 640})
    page.get_by_label("Kind").select_option("count_drift")
    page.get_by_role("searchbox").fill("onerror")
    page.reload()
    assert page.locator("#listing-count").text_content() == "1 of 33 disputes"
    assert f"{MARKUP}: 2 found" in page.locator(".dispute").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.locator(".dispute header a").click()
    page.get_by_text("Objects shown: 2").wait_for()
    assert page.locator(".classes input:checked").get_attribute("data-class") == MARKUP


def test_back_returns_to_the_same_place_and_no_filter_empties_the_list(page):
    page.get_by_label("Kind").select_option("count_drift")
    offered = page.get_by_label("Book or map").locator("option:enabled").all_text_contents()
    assert "a.png" in offered and "b.png" not in offered
    page.get_by_role("button", name="Show more").click()
    link = page.locator(".dispute header a").nth(30)
    link.scroll_into_view_if_needed()
    before = link.bounding_box()
    link.click()
    page.wait_for_selector("#map-view")
    page.go_back()
    page.evaluate("document.fonts.ready")
    assert link.bounding_box() == pytest.approx(before, abs=1)


def test_the_charts_say_their_figures_and_lead_to_the_disputes(tab, folder):
    tab.goto((folder / "out" / "index.html").as_uri())
    assert tab.locator(".chart strong").all_text_contents() == [
        "33 of 33 files read",
        "33 open, of 33",
        "Nothing spent",
    ]
    longest, short = (
        tab.get_by_role("img", name=name).locator("rect")
        for name in ("Count drift: 31 undecided", "Key gap: 1 undecided")
    )
    assert (longest.get_attribute("width"), short.get_attribute("width")) == ("100.0%", "3.23%")
    tab.get_by_role("link", name="Key gap").click()
    tab.get_by_text("1 of 33 disputes").wait_for()


def test_a_cards_link_keeps_its_lines_marked_and_opens_its_dungeon(page):
    page.locator(".dispute", has_text="Key gap").locator("header a").click()
    page.wait_for_selector(".area.chosen")
    assert page.locator(".leaf mark:visible").count() == 3


def test_a_settled_card_says_what_was_done_and_how_to_undo_it(tab, folder, tmp_path):
    lake = shutil.copytree(folder / "the lake", tmp_path / "lake")
    [gap] = lorelake.open(lake).sql("from disputes where kind = 'key_gap'")["dispute_id"]
    correct(lake, "accept", gap)
    [made] = lorelake.open(lake).table("corrections")["correction_id"]
    build_report(Store(lake), tmp_path / "out", names=["keep.pdf"], workers=1)
    tab.goto((tmp_path / "out" / "disputes.html").as_uri())
    assert "Done: accept the key_gap dispute on page 1" in tab.inner_text(".remedies")
    assert tab.inner_text(".command code").startswith(f"lorelake correct undo {made} ")


def test_rooms_without_areas_marks_the_lines_that_describe_rooms():
    texts = ["The king was sad.", "A door in the wall opens on stairs.", "He had no heir."]
    lines = [{"text": text, "box": [50, 100 * n, 250, 100 * n + 12]} for n, text in enumerate(texts, 1)]
    page = {"page": 1, "width_pt": 600, "height_pt": 800, "lines": lines, "headings": []}
    dispute = dict.fromkeys(["dungeon_id", "level", "key"]) | {"message": "", "second_reading": "page 1"}
    assert page_evidence(dispute | {"kind": "rooms_without_areas"}, page).boxes == [(50, 200, 250, 212)]


def test_a_second_build_renders_nothing(folder):
    assert build_report(Store(folder / "the lake"), folder / "out", workers=1).made == []


def test_a_dispute_stands_without_its_crop_when_the_book_is_away(tab, folder, tmp_path):
    shutil.move(folder / "in" / "keep.pdf", tmp_path)
    try:
        build_report(Store(folder / "the lake"), tmp_path / "out", names=["keep.pdf"], workers=1)
    finally:
        shutil.move(tmp_path / "keep.pdf", folder / "in")
    tab.goto((tmp_path / "out" / "disputes.html").as_uri())
    assert tab.locator(".dispute h2").all_inner_texts() == ["Key gap"]
    assert tab.locator(".dispute img").count() == 0


def test_a_missing_entry_is_cropped_at_its_heading_and_not_at_a_table_row():
    lines = [
        {"text": text, "box": [50, top, 150, top + 12], "size": 10, "is_bold": False}
        for text, top in (("4. Two rats", 100), ("4. Old Chapel", 600))
    ]
    page = {"page": 3, "width_pt": 600, "height_pt": 800, "lines": lines, "headings": []}
    dispute = {"kind": "entry_missing", "dungeon_id": "keep", "level": 1, "key": "4", "second_reading": "4 Old Chapel"}
    evidence = page_evidence(dispute | {"message": 'Page 3 prints an entry for 4 ("Old Chapel").'}, page)
    _, top, _, bottom = evidence.spec.clip
    [(_, mark_top, _, _)] = evidence.marks
    assert top + mark_top / 100 * (bottom - top) == pytest.approx(600, abs=1)


@pytest.mark.parametrize(("kind", "least_height"), [("close_call", 200), ("entry_empty", 800)])
def test_a_crop_keeps_the_lines_under_a_heading_whole_and_an_empty_entrys_whole_page(kind, least_height):
    lines = [
        {"position": 1, "text": "1. Well", "box": [60, 300, 110, 312]},
        {"position": 2, "text": "A rope hangs into the dark.", "box": [60, 316, 540, 328]},
    ]
    page = {"page": 1, "width_pt": 600, "height_pt": 800, "lines": lines, "headings": []}
    dispute = dict.fromkeys(["dungeon_id", "level", "key"]) | {"message": "", "second_reading": "", "line": 1}
    evidence = page_evidence(dispute | {"kind": kind}, page)
    left, top, right, bottom = evidence.spec.clip
    assert left <= 60 and right >= 540 and bottom - top >= least_height
    assert evidence.boxes == [(60, 300, 110, 312)]


def test_a_card_about_a_whole_list_names_its_areas(tab, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("lorelake._report.disputes.WHOLE_LISTS", ("key_gap",))
    build_report(Store(folder / "the lake"), tmp_path, names=["keep.pdf", "b.png"], workers=1)
    tab.goto((tmp_path / "disputes.html").as_uri())
    [listed] = tab.get_by_text("Taken as areas").all_inner_texts()
    names = lorelake.open(folder / "the lake").sql("from areas order by position")["name"]
    assert [heading.split(" ", 1)[1] for heading in listed.split(": ", 1)[1].split(" · ")] == list(names)


def test_the_card_of_an_overlap_marks_both_objects(tab, library, tmp_path):
    stock = {"extraction_method": "instance_per_component", "canonical_size_meters": [10, 3, 10]}
    write_map(library / "lane.png", catalog(house={"strategy": stock}), house=[(40, 40, 45, 45), (48, 40, 53, 45)])
    run_steps(tmp_path / "lake", library)
    build_report(Store(tmp_path / "lake"), tmp_path / "out", workers=1)
    tab.goto((tmp_path / "out" / "disputes.html").as_uri())
    assert tab.locator(".dispute", has_text="Placement overlap").locator(".crop i").count() == 2
