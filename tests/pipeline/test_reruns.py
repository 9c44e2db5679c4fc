import os
import shutil

import pytest

from lorelake_assets.steps.pipeline import LAYOUT_ANSWERS_STEP
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store
from support.lakes import contents, refresh, rows, statuses, write_book, write_map
from support.maps import catalog, save_json

pytestmark = pytest.mark.slow


def test_a_rerun_with_nothing_new_reads_nothing_and_commits_only_that_nothing_changed(library, lake):
    write_book(library / "keep.pdf")
    write_map(library / "town.png")
    assert not refresh(lake, library).failed_checks
    assert statuses(lake) == {"keep.pdf": "ok", "town.png": "ok"}
    before = read_latest(Store(lake))
    assert not refresh(lake).read
    after = read_latest(Store(lake))
    assert {step for step in after.steps if after.segments(step) != before.segments(step)} == {"changes"}
    assert not refresh(lake).read
    assert read_latest(Store(lake)) == after


def test_a_moved_or_copied_file_keeps_its_rows_and_is_not_read_again(library, lake):
    book = write_book(library / "keep.pdf")
    refresh(lake, library)
    areas = rows(lake, "from areas order by all")
    (library / "shelf").mkdir()
    shutil.copy(book, library / "shelf" / "twin.PDF")
    book.rename(library / "moved.pdf")
    assert refresh(lake).read == {"modules": 1}  # its name may be its title
    assert len(areas) == 5 and rows(lake, "from areas order by all") == areas
    assert statuses(lake) == {"moved.pdf": "ok"}
    assert rows(lake, "select count(*), count(distinct source_id) from files") == [(2, 1)]


def test_edits_and_deletions_end_as_a_fresh_run_would(library, lake, tmp_path):
    for name in ("kept", "edited", "deleted"):
        write_book(library / f"{name}.pdf", title=f"The {name} tower")
    write_map(library / "gone.png")
    refresh(lake, library)
    write_book(library / "edited.pdf", keys=(1, 2, 3, 4, 6, 7))
    (library / "deleted.pdf").unlink()
    (library / "gone.png").unlink()
    assert refresh(lake).read["pages"] == 1
    refresh(tmp_path / "fresh", library)
    assert contents(lake) == contents(tmp_path / "fresh")
    assert statuses(lake) == {"edited.pdf": "ok", "kept.pdf": "ok"}


def test_a_setting_redoes_only_the_steps_that_it_touches(library, lake):
    write_book(library / "keep.pdf")
    write_map(library / "town.png")
    refresh(lake, library)
    areas = rows(lake, "from areas order by all")
    record = refresh(lake, window_pages=1)
    assert record.read["layout_answers"] == 1 and not record.read["pages"] and not record.read["scenes"]
    assert rows(lake, "select distinct first_page, last_page from survey_answers order by all") == [(1, 1), (2, 2)]
    assert rows(lake, "from areas order by all") == areas
    assert not record.failed_checks


def test_new_code_that_gives_the_same_rows_redoes_its_own_step_alone(library, lake, monkeypatch):
    write_book(library / "keep.pdf")
    refresh(lake, library)
    monkeypatch.setitem(vars(LAYOUT_ANSWERS_STEP), "code_versions", {"module": "edited"})
    assert refresh(lake).read == {"layout_answers": 1}
    assert statuses(lake) == {"keep.pdf": "ok"}


def test_a_map_is_read_again_when_its_catalog_or_world_changes(library, lake):
    write_map(library / "town.png")
    refresh(lake, library)
    save_json(library / "town.catalog.json", catalog(house={"expected_count": 9}))
    refresh(lake, world_size=(200, 100))
    assert rows(lake, "select width_m, depth_m from scenes") == [(200, 100)]
    assert rows(lake, "select kind, class_name, status from disputes") == [("count_drift", "house", "open")]


def test_an_edit_that_keeps_size_and_modification_time_is_seen(library, lake):
    settings = library / "town.catalog.json"
    write_map(library / "town.png", catalog(house={"expected_count": 2}))
    refresh(lake, library)
    before = settings.stat()
    settings.write_text(settings.read_text().replace(": 2", ": 9"))
    os.utime(settings, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert refresh(lake).read["scenes"] == 1


def test_sources_outside_a_backfills_buckets_are_pending(library, lake):
    for number in range(6):
        write_map(library / f"{number}.png", house=[(0, 0, 10 + number, 10)])
    refresh(lake, library, run_fields={"buckets": "01234567"})
    found = rows(lake, "select source_id < '8', status from sources")
    assert set(found) == {(True, "ok"), (False, "pending")}
    assert refresh(lake).read["scenes"] == found.count((False, "pending"))
    assert set(statuses(lake).values()) == {"ok"}
