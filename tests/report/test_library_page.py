import json
import re
import shutil
from urllib.parse import unquote, urlencode

import pytest

import lorelake
from lorelake._report.build import build_report
from lorelake_core.text.search_words import fold_words
from lorelake_warehouse.store import Store
from support.engine import run_steps
from support.lakes import ROOM_TEXT, rows
from support.pdfs import heading, write_pdf


@pytest.fixture
def shelf(tab, example_report):
    tab.goto((example_report / "index.html").as_uri())
    return tab


def results(tab, **fields):
    """The whole matches that the page lists once these fields are filled in."""
    for name, value in fields.items():
        (tab.fill if name in ("words", "monster") else tab.select_option)(f"[name={name}]", value)
    tab.wait_for_selector("#results[aria-busy=false]", state="attached")
    return tab.locator("#results .whole h2").all_text_contents()


def results_at(tab, fragment):
    tab.evaluate("fragment => new Promise(done => { onhashchange = done; location.hash = fragment })", fragment)
    return results(tab)


def test_every_book_has_its_cover_and_file_name(shelf, example_lake):
    files = [name for (name,) in rows(example_lake, "select name from sources where kind = 'module'")]
    assert sorted(shelf.locator("#shelf .file").all_text_contents()) == sorted(files)
    assert shelf.locator("#shelf .title").all_text_contents() == [
        "The Bell under Harrow Hill",
        "The Salt Stair",
        "Trouble at Wickerford",
    ]
    decoded = "images => Promise.all(images.map(async image => (await image.decode(), image.naturalHeight)))"
    assert shelf.eval_on_selector_all("#shelf img", decoded) == pytest.approx([480] * 3, abs=1)


def test_search_reaches_an_areas_text_by_keyboard_and_survives_going_back(shelf):
    shelf.keyboard.press("/")
    shelf.keyboard.type("stolen mules")
    assert results(shelf) == ["The Salt Mine"]
    assert shelf.locator("#results .whole mark").all_text_contents() == ["stolen", "mule"]
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        shelf.keyboard.press(key)
    assert shelf.text_content(".area.chosen h3") == "1 Winch House"
    shelf.go_back()
    assert results(shelf) == ["The Salt Mine"]
    shelf.click("#clear")
    shelf.wait_for_selector("#results", state="hidden")
    assert shelf.locator("#shelf .title").first.is_visible()


def test_a_word_is_found_at_every_letter_typed(shelf):
    for length in range(1, len("zombies") + 1):
        assert "The Salt Mine" in results(shelf, words="zombies"[:length])
    assert results(shelf, words="zombiesque") == []
    assert "Nothing fits" in shelf.text_content("#tally")


def test_the_filters_agree_with_the_search_command(shelf, example_lake):
    lake, sizes = lorelake.open(example_lake), set()
    for fields, arguments in [
        ({"monster": "undead"}, {"monster": "undead"}),
        ({"monster": "Goblins", "size": "1-12"}, {"monster": "goblins", "max_areas": 12}),
        ({"size": "1-6"}, {"max_areas": 6}),
        ({"level": "2"}, {"party_level": 2}),
        ({"level": "4"}, {"party_level": 4}),
        ({"system": "Labyrinth Lord"}, {"system": "Labyrinth Lord"}),
        ({"words": "flooded gallery "}, {"words": "flooded gallery"}),
    ]:
        expected = {row["dungeon"] or row["book"] for row in lake.search(**arguments, exact=True).to_dicts()}
        assert set(results_at(shelf, urlencode(fields))) == expected, fields
        sizes.add(len(expected))
    assert len(sizes) > 1


@pytest.mark.parametrize(
    "words", ["flooding galleries", "zombeis", "ringing bells", "the one where a mule was stolen by smugglers", "salt"]
)
def test_words_find_what_the_search_command_finds_in_the_same_order(shelf, example_lake, words):
    found = lorelake.open(example_lake).search(words, limit=None).unique(["file", "dungeon_id"], maintain_order=True)
    expected = [(row["dungeon"] or row["book"], row["match"] != "some") for row in found.to_dicts()]
    results(shelf, words=f"{words} ")
    script = "items => items.map(item => [item.querySelector('h2').textContent, item.className == 'whole'])"
    assert expected and list(map(tuple, shelf.eval_on_selector_all("#results > li", script))) == expected


def test_a_title_leads_to_its_book(shelf):
    for words in ("the salt sta", "The Salt Stair"):
        results(shelf, words=words)
        assert shelf.locator("#titles b").all_text_contents() == ["The Salt Stair"]
    assert "the" not in map(str.lower, shelf.locator("mark").all_text_contents())
    for _ in range(2):
        shelf.keyboard.press("Enter")
    shelf.wait_for_url(re.compile(r"/books/[^#]+$"))
    assert "The Salt Stair" in shelf.title()


def test_no_filter_on_offer_empties_the_list_and_an_unknown_one_is_dropped(shelf):
    assert results_at(shelf, "words=zombies&size=1-7&level=99&system=none") == ["The Salt Mine"]
    assert shelf.url.endswith("#words=zombies")
    shelf.focus("[name=monster]")
    script = """options => options.map(({ value, disabled, parentElement: { name } }) =>
        [name ?? "monster", value, disabled])"""
    choices = shelf.eval_on_selector_all("#finder option:not([value=''])", script)
    assert {is_withheld for *_, is_withheld in choices} == {True, False}
    for name, value, is_withheld in choices:
        assert bool(results_at(shelf, urlencode({"words": "zombies", name: value}))) != is_withheld, (name, value)


def test_back_returns_to_the_same_place_in_a_long_list(tab, example_report, tmp_path):
    """The examples are too few for a second page of results, so the page is given each of them many times."""
    index = shutil.copytree(example_report, tmp_path / "report") / "index.html"
    page = index.read_text(encoding="utf-8")
    catalogue = re.search(r'id="catalogue">(.*?)</script>', page)[1]
    many = json.loads(catalogue)
    many["books"] *= 15
    index.write_text(page.replace(catalogue, json.dumps(many)), encoding="utf-8")
    tab.goto(index.as_uri())
    assert len(results(tab, size="1-40")) == 20
    tab.click("#more")
    link = tab.locator("#results h2 a").nth(33)
    link.scroll_into_view_if_needed()
    before = link.bounding_box()
    link.click()
    tab.wait_for_selector("#book")
    tab.go_back()
    assert len(results(tab)) == 40
    assert link.bounding_box() == pytest.approx(before, abs=1)
    assert link.evaluate("link => link === document.activeElement")


def test_the_page_says_what_it_searched_for(shelf):
    results(shelf, words="the zombeis")
    assert shelf.text_content("#tally").startswith("Searched for “zombie")


def test_a_hit_outside_the_key_links_to_its_passage(shelf, example_lake):
    query = "select position, text from passages where area_id is null and kind = 'prose' order by -length(text), text"
    position, text = rows(example_lake, query)[0]
    results(shelf, words=text)
    shelf.locator("#results ul a").first.click()
    assert text[:30] in shelf.text_content(f"#p{position}") and shelf.url.endswith(f".html#p{position}")


def test_the_browser_folds_words_as_the_lake_does(shelf, example_lake):
    text = " ".join(text for (text,) in rows(example_lake, "select text from pages"))
    text += " Wolves, MUMMIES; lizardmen omen fungi Tombeaux Größe Œuvres Ærø ﬁres Crýpts"
    text += " ΘΕΟΣ подземелье 地下 constructor"
    script = "text => lorelake.searcher(JSON.parse(document.getElementById('catalogue').textContent)).fold(text)"
    assert shelf.evaluate(script, text) == fold_words(text)


def test_the_chosen_theme_holds_on_other_pages(shelf):
    paper = "getComputedStyle(document.body).backgroundColor"
    light = shelf.evaluate(paper)
    shelf.click("[data-theme-switch]")
    dark = shelf.evaluate(paper)
    shelf.click("#shelf a")
    shelf.wait_for_selector("#book")
    assert shelf.evaluate(paper) == dark != light


def test_markup_in_a_book_or_its_file_name_stays_text(tab, library, lake, tmp_path):
    markup = '</script><img src=x onerror="alert(1)">'
    entries = [part for key in (1, 2, 3, 4) for part in (heading(f"{key}. <u>Hall</u>"), f"{markup} {ROOM_TEXT}")]
    write_pdf(library / "50% #1 & {{7}}'s.pdf", [[heading("The <u>Keep</u> of Tags", size=22), *entries]])
    run_steps(lake, library)
    build_report(Store(lake), tmp_path / "report", workers=1)
    tab.goto((tmp_path / "report" / "index.html").as_uri())
    assert len(results(tab, words="onerror")) == 1
    assert markup in tab.text_content("#results") and not tab.locator("u, img[src=x]").count()
    tab.click("#results ul a")
    assert markup in tab.text_content(".area.chosen") and not tab.locator("u, img[src=x]").count()
    assert re.search(r"/books/50% #1 & \{\{7\}\}'s\.html#", unquote(tab.url))
