import io
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake._exports import export
from lorelake._report.build import build_report
from lorelake_assets.library.files import files_by_source, unseen_files
from lorelake_assets.library.settings_file import load_settings
from lorelake_assets.steps.pipeline import FILES_STEP, SCENES_STEP
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.archives import zipped
from support.awkward import write_awkward_book
from support.engine import files, run_steps, scan, states, table, tables
from support.lakes import write_map

MARKS = {
    "recall-on-data-access": {"st_file_attributes": 0x400020},
    "recall-on-open": {"st_file_attributes": 0x40020},
    "offline": {"st_file_attributes": 0x1020},
    "dataless": {"st_flags": 0x40000020},
}


class CloudDrive:
    """Marks the files in `placeholders` as a cloud drive does, and downloads one when it is opened."""

    def __init__(self, monkeypatch):
        self.placeholders, self.downloaded = set(), set()
        self.marks, self.keeps_marks = MARKS["dataless"], False
        self._stat, self._open = os.stat, io.open
        monkeypatch.setattr(os, "stat", self.stat)
        monkeypatch.setattr(io, "open", self.open)

    def free_space(self, folder):
        self.placeholders = {str(path) for path in folder.rglob("*") if path.is_file()}

    def stat(self, path, **options):
        stat = self._stat(path, **options)
        if str(path) not in self.placeholders:
            return stat
        return SimpleNamespace(**{name: getattr(stat, name) for name in dir(stat) if name[:3] == "st_"} | self.marks)

    def open(self, path, *arguments, **options):
        if str(path) in self.placeholders:
            self.downloaded.add(Path(path).name)
            self.placeholders -= set() if self.keeps_marks else {str(path)}
        return self._open(path, *arguments, **options)


@pytest.fixture
def cloud(monkeypatch):
    return CloudDrive(monkeypatch)


def read_ids(lake):
    return {Path(row["path"]).name for row in table(lake, "files") if row["source_id"]}


@pytest.mark.parametrize("mark", MARKS)
def test_a_placeholder_is_reported_keeps_its_rows_and_is_not_downloaded(cloud, library, lake, shelve, mark):
    (shelve(library, "a.pdf") / "bundle.zip").write_bytes(zipped({"packed.pdf": b"%PDF"}))
    write_map(library / "town.png")
    scan(lake, library)
    shelve(library, "new.pdf", "new.zip", "art/cover.png")
    cloud.marks = MARKS[mark]
    cloud.free_space(library)
    _, notice = scan(lake).notices
    assert f"not downloaded: 5 ({library / 'a.pdf'}, " in notice and "--download" in notice
    assert read_ids(lake) == set(files(lake)) == {"a.pdf", "packed.pdf", "town.png"}
    assert all("only in the cloud" in error for error in files(lake).values())
    assert not unseen_files(Snapshot(Store(lake)), load_settings(Store(lake))) and not cloud.downloaded


@pytest.mark.parametrize("keeps_marks", [False, True])
def test_download_fetches_what_is_under_the_paths_given(cloud, library, lake, shelve, keeps_marks):
    (shelve(library, "a.pdf", "tonight/b.pdf") / "tonight" / "bundle.zip").write_bytes(zipped({"c.pdf": b"%PDF"}))
    cloud.keeps_marks = keeps_marks
    cloud.free_space(library)
    scan(lake, library, download=True, named_paths=(str(library / "tonight"),))
    assert cloud.downloaded == {"b.pdf", "bundle.zip"} and files(lake) == {"b.pdf": None, "c.pdf": None}
    assert all(file.is_as_scanned() for file in files_by_source(Snapshot(Store(lake))).values())
    cloud.free_space(library)
    scan(lake)
    assert not any(file.is_as_scanned() for file in files_by_source(Snapshot(Store(lake))).values())


def test_a_placeholder_that_is_moved_keeps_its_rows(cloud, library, lake, shelve):
    scan(lake, shelve(library, "a.pdf", "b.pdf", "shelf/c.pdf"))
    (library / "a.pdf").rename(library / "shelf" / "a.pdf")
    (library / "b.pdf").unlink()
    cloud.free_space(library)
    scan(lake)
    assert read_ids(lake) == {"a.pdf", "c.pdf"}
    scan(lake, download=True)
    assert [row["path"] for row in table(lake, "files")] == [str(library / "shelf" / n) for n in ("a.pdf", "c.pdf")]


def test_an_icloud_stub_stands_for_its_file(library, lake, shelve):
    write_map(shelve(library, "a.pdf") / "town.png")
    scan(lake, library, library / "a.pdf")
    for name in ("a.pdf", "town.catalog.json"):
        (library / name).rename(library / f".{name}.icloud")
    [notice] = scan(lake, shelve(library, ".new.pdf.icloud", ".notes.txt.icloud") / "new.pdf", download=True).notices
    assert "not downloaded: 3 (" in notice and "Finder" in notice and read_ids(lake) == {"a.pdf", "town.png"}


@pytest.mark.slow
def test_a_maps_later_steps_wait_until_run_is_asked_to_download(cloud, library, lake):
    write_map(library / "town.png")
    run_steps(lake, library, steps=[FILES_STEP, SCENES_STEP])
    cloud.free_space(library)
    run_steps(lake)
    assert not cloud.downloaded and states(lake) == {"town.png": "pending"}
    done = CliRunner().invoke(app, ["run", "--download", "--workers", "1", "--lake", str(lake)])
    assert done.exit_code == 0 and not cloud.placeholders and states(lake) == {"town.png": "ok"}


@pytest.mark.slow
def test_no_step_report_or_export_downloads_a_book(cloud, library, lake, tmp_path):
    write_awkward_book(library / "keep.pdf", "The Keep", "")
    run_steps(lake, library, ocr=False)
    before = tables(lake, but=["files"])
    cloud.free_space(library)
    [cause] = build_report(Store(lake), tmp_path / "report", workers=1).undrawn.values()
    assert "only in the cloud" in cause
    for kind in ("markdown", "foundry"):
        assert "only in the cloud" in "".join(export(Store(lake), kind, tmp_path / kind, ()).skipped)
    with pytest.raises(LakeError, match="only in the cloud"):
        export(Store(lake), "vtt", tmp_path / "vtt", ())
    assert not run_steps(lake).read  # its maps are waiting to be read from their pixels
    assert tables(lake, but=["files"]) == before and not cloud.downloaded
