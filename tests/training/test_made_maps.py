"""The generator of training maps repeats itself, and its labels agree with what it prints."""

from math import dist
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageFont

from lorelake_core.books.level_maps.pixel_keys import finder, speller


@pytest.fixture
def tiles(monkeypatch, tmp_path):
    """The generator's module, with Pillow's own font in place of Debian's."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "training")
    from made_maps import tiles, typefaces

    font = tmp_path / "font.ttf"
    font.write_bytes(ImageFont.load_default(20).font_bytes)
    monkeypatch.setattr(typefaces, "_files", lambda pattern: [font])
    return tiles


def test_a_seed_always_gives_the_same_tile(tiles):
    first, again, other = (tiles.make_tile(seed, finder.HEIGHTS_PX) for seed in (1, 1, 2))
    assert (first.picture.tobytes(), first.labels) == (again.picture.tobytes(), again.labels)
    assert first.labels != other.labels


def test_most_labels_are_read_where_they_are_said_to_be(tiles):
    agreements = []
    for seed in range(10**6, 10**6 + 4):
        tile = tiles.make_tile(seed, finder.HEIGHTS_PX)
        keys = [label for label in tile.labels if label.text]
        spellings = speller.spell(tile.picture, np.float32([label.box for label in keys]))
        for row, label in enumerate(keys):
            agreements.append(label.text.upper().replace("-", ".") in dict(spellings.readings(row)[:1]))
    assert len(agreements) > 60
    assert np.mean(agreements) > 0.7


def test_the_finder_is_taught_the_box_that_its_output_decodes_to(tiles):
    from made_maps.examples import finder_batch

    tile = tiles.make_tile(0, finder.HEIGHTS_PX)
    picture = tile.picture.point(lambda _: 0)
    picture.paste("white", (184, 186, 200, 198))
    plain = tiles.Tile(picture, [tiles.Label("12", (192, 192, 16, 12), (1, 0, 0))])
    checked = 0
    for cut, heat, boxes in zip(*finder_batch([plain], 60, np.random.default_rng(0)), strict=True):
        rows, columns = np.nonzero(cut[..., 0] != cut[0, 0, 0])
        if len(rows) == 16 * 12:
            decoded = finder.decode(np.dstack([np.where(heat > 0, 9, -9), boxes]))[0]
            assert dist(decoded[:2], (columns.mean() + 0.5, rows.mean() + 0.5)) < 0.01
            assert decoded[2:4] == pytest.approx((np.ptp(columns) + 1, np.ptp(rows) + 1))
            checked += 1
    assert checked > 10


def test_a_missing_font_names_the_packages_to_install(tiles, monkeypatch):
    monkeypatch.setattr("made_maps.typefaces._files", lambda pattern: [])
    with pytest.raises(SystemExit, match=r"apt-get install .*fonts-liberation2"):
        tiles.make_tile(0, finder.HEIGHTS_PX)
