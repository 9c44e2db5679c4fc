import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageDraw, ImageFont

from lorelake._exports import export
from lorelake._exports.map_pictures import cut_to_grid
from lorelake._exports.vtt.painting import painted_out
from lorelake._level_maps import LevelMap, MapView, draw_maps
from lorelake_assets.library.files import files_by_source
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.drawn_maps import BOX, SPOTS, labelled_picture, write_mapped_book
from support.engine import run_steps
from support.lakes import write_book

PICTURE = "The Sunken Keep [20x16].png"


def darkness(picture, x, y, reach):
    return 255 - np.asarray(picture.convert("L").crop((x - reach, y - reach, x + reach, y + reach))).min()


def test_a_map_is_cut_to_its_grid_at_its_own_resolution_and_the_players_get_no_keys(mapped, tmp_path):
    exported = export(Store(mapped), "vtt", tmp_path)
    printed, players = (Image.open(tmp_path / folder / PICTURE) for folder in ("keep", "keep/Players"))
    spots = [(2 * (x - BOX[0]), 2 * (y - BOX[1])) for x, y in SPOTS.values()]
    changed = np.argwhere((np.asarray(printed) != np.asarray(players)).any(axis=2))

    assert exported.counts == {"level map": 1}
    assert ["No map was found" in line for line in exported.skipped] == [True]
    assert printed.size == players.size == (800, 640)
    assert darkness(printed, 40, 600, 2) > 30 and darkness(printed, 60, 580, 15) == 0
    assert all(darkness(printed, *spot, 20) > 200 and darkness(players, *spot, 20) < 10 for spot in spots)
    assert all(min(max(abs(x - left), abs(y - top)) for left, top in spots) < 35 for y, x in changed)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["vtt", "foundry"])
def test_a_book_that_is_away_keeps_its_pictures(library, lake, tmp_path, kind):
    away = write_mapped_book(library / "away.pdf", labelled_picture)
    write_mapped_book(library / "here.pdf", labelled_picture, lambda page: None)
    run_steps(lake, library)
    export(Store(lake), kind, tmp_path / "out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").glob("*/**/*.*")}
    away.unlink()
    [line] = export(Store(lake), kind, tmp_path / "out").skipped

    assert line.startswith(f"the maps of {away}: The file is away")
    assert {path: path.read_bytes() for path in (tmp_path / "out").glob("*/**/*.*")} == before


@pytest.mark.parametrize(
    ("box", "pixels_per_pt", "cut", "squares", "width"),
    [
        ((4, 6, 106, 54), 2.04, (5, 5, 105, 55), (10, 5), 200),
        ((1, 9, 109, 51), None, (-5, 5, 115, 55), (12, 5), 504),
        ((5, 5, 5005, 1005), 9, (5, 5, 5005, 1005), (500, 100), 8000),
    ],
)
def test_the_cut_has_whole_squares_of_whole_pixels(box, pixels_per_pt, cut, squares, width):
    view, found = cut_to_grid(LevelMap("p1-1", "d", 1, 1, box, 10, (25, 35), pixels_per_pt, []))

    assert (view.box, found, view.width) == (cut, squares, width)
    assert view.height * squares[0] == view.width * squares[1]


def test_a_box_is_drawn_as_a_turned_page_is_displayed_and_without_erased_text(library, lake):
    with pymupdf.open(write_book(library / "plain.pdf")) as pdf:
        page = pdf.new_page(width=400, height=600)
        page.draw_rect((20, 570, 40, 590), fill=(0, 0, 0), width=0)
        page.insert_text((25, 585), "7", color=(1, 1, 1))
        page.set_rotation(90)
        pdf.saveIncr()
    run_steps(lake, library)
    [file] = files_by_source(Snapshot(Store(lake))).values()
    view = MapView(3, (-10, 0, 90, 50), 200, 100)
    picture, erased = draw_maps(file, [view, view._replace(erased=((12, 25, 27, 31),))])

    assert picture.point(lambda value: 255 - value).getbbox() == (40, 40, 80, 80)
    assert picture.crop((40, 40, 80, 80)).getbbox() and not erased.crop((40, 40, 80, 80)).getbbox()


@pytest.mark.parametrize("badge", [None, {"outline": "black", "width": 2}, {"fill": "darkred"}])
def test_a_key_goes_with_its_ring_and_the_grid_runs_on(badge):
    bare = Image.new("RGB", (200, 200), (230, 210, 160))
    ImageDraw.Draw(bare).line([(0, 103), (200, 103)], "steelblue", 2)
    ImageDraw.Draw(bare).line([(95, 0), (95, 200)], "steelblue", 2)
    picture = bare.copy()
    drawing, key = ImageDraw.Draw(picture), {"text": "12", "font": ImageFont.load_default(24), "anchor": "mm"}
    if badge:
        drawing.circle((100, 100), 21, **badge)
    drawing.text((100, 100), fill="black", **key)

    assert painted_out(picture, picture, [drawing.textbbox((100, 100), **key)]).tobytes() == bare.tobytes()


def test_one_circle_among_plain_keys_is_a_room_and_stays():
    bare = Image.new("RGB", (300, 100), "white")
    ImageDraw.Draw(bare).circle((50, 50), 21, outline="black", width=2)
    picture, labels = bare.copy(), [(x - 5, 42, x + 5, 58) for x in (50, 150, 298, 900)]
    for label in labels:
        ImageDraw.Draw(picture).rectangle(label, "black")

    assert painted_out(picture, picture, labels).tobytes() == bare.tobytes()


@pytest.mark.parametrize("wall_x", [150, 130])
def test_a_wall_stays_where_it_was_printed_even_if_erasing_a_key_moved_it(wall_x):
    bare, erased = Image.new("RGB", (200, 100), "white"), Image.new("RGB", (200, 100), "white")
    bare.paste("black", (150, 30, 152, 70))
    erased.paste("black", (wall_x, 30, wall_x + 2, 70))
    printed = bare.copy()
    printed.paste("black", (45, 42, 55, 58))

    assert painted_out(printed, erased, [(42, 35, 58, 65)]).tobytes() == bare.tobytes()
