import pytest

from lorelake_assets.steps.books import drawings
from lorelake_core.books.level_maps import pixels
from lorelake_core.errors import InputError
from support.corrections import correct
from support.drawn_maps import BOX, SPOTS, SQUARE, labelled_picture, paste_plan, write_mapped_book, write_paragraph
from support.engine import run_steps, states, table
from support.lakes import command, refresh
from support.pdfs import Sheet, write_pdf


def pins(lake):
    found = table(lake, "area_pins")
    return {int(pin["area_id"].split("/")[-1]): pytest.approx((pin["x_pt"], pin["y_pt"]), abs=3) for pin in found}


def keys_in_pixels(page):
    write_paragraph(page)
    paste_plan(page, has_keys=True)


def test_no_ocr_pins_the_text_layer_and_a_later_run_adds_the_grid(lake, library):
    write_mapped_book(library / "keep.pdf", labelled_picture)
    assert not refresh(lake, library, ocr=False).failed_checks
    [found] = table(lake, "level_maps")
    assert (found["map_id"], found["box"], found["grid_pt"], pins(lake)) == ("p2-1", list(BOX), None, SPOTS)
    assert [level["map_pages"] for level in table(lake, "levels")] == [[2]]
    assert [label["label"] for label in table(lake, "map_labels")] == ["1", "2", "3", "4", "5"]
    assert states(lake) == {"keep.pdf": "ok"}
    assert not run_steps(lake, ocr=False).read

    assert run_steps(lake).read["drawings"] == 1
    assert table(lake, "level_maps")[0]["grid_pt"] == pytest.approx(SQUARE, rel=0.005)
    assert not run_steps(lake).read
    assert not run_steps(lake, ocr=False).read


def test_pixels_wait_until_the_book_is_searchable_and_are_read_once(lake, library, monkeypatch):
    path = write_mapped_book(library / "keep.pdf", keys_in_pixels)
    run_steps(lake, library, text_first=True)
    assert (states(lake), len(table(lake, "levels")), pins(lake)) == ({"keep.pdf": "ok"}, 1, {})
    run_steps(lake)
    assert pins(lake) == SPOTS
    assert {pin["origin"] for pin in table(lake, "area_pins")} == {"pixels"}

    monkeypatch.delattr(pixels, "read_marks")
    write_mapped_book(path, keys_in_pixels, lambda page: page.insert_text((90, 90), "Errata"))
    assert (run_steps(lake).read["drawings"], pins(lake)) == (1, SPOTS)


def test_a_book_with_no_site_is_not_opened_again(lake, library):
    library.mkdir(exist_ok=True)
    write_pdf(
        library / "essay.pdf", [Sheet(columns=[["On the care of lanterns. " * 40]], pictures=[(90, 400, 400, 700)])]
    )
    assert "drawings" not in run_steps(lake, library).read


def test_a_correction_redoes_the_pins_without_the_file(lake, library):
    path = write_mapped_book(library / "keep.pdf", labelled_picture)
    run_steps(lake, library)
    path.unlink()
    correct(lake, "drop-area", "keep.pdf", 5)
    assert pins(lake) == {key: SPOTS[key] for key in (1, 2, 3, 4)}
    assert len(table(lake, "map_labels")) == 5


def test_a_book_whose_drawings_fail_keeps_its_index_and_levels(lake, library, monkeypatch):
    def fail(*_):
        raise InputError("a picture is damaged")

    monkeypatch.setattr(drawings, "find_drawings", fail)
    write_mapped_book(library / "keep.pdf", labelled_picture)
    record = refresh(lake, library)
    assert (states(lake), len(table(lake, "levels")), record.failed_checks) == ({"keep.pdf": "ok"}, 1, set())
    assert "a picture is damaged" in record.notices[0]
    monkeypatch.undo()
    run_steps(lake, retry=True)
    assert pins(lake) == SPOTS


@pytest.mark.slow
def test_one_command_makes_both_passes(lake, library):
    write_mapped_book(library / "keep.pdf", labelled_picture)
    assert command("run", library, "--lake", lake).returncode == 0
    assert table(lake, "level_maps")[0]["grid_pt"] == pytest.approx(SQUARE, rel=0.005)
    assert [change["change"] for change in table(lake, "changes")] == ["added"]
