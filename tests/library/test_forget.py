import shutil

import pyarrow.parquet as pq
import pytest

from lorelake_assets.launch.forgetting import forget_paths
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.engine import files, run_steps, scan, tables
from support.lakes import command, command_json, write_book, write_map


@pytest.mark.slow
def test_forget_leaves_a_lake_that_never_had_the_folder(library, lake, tmp_path):
    drive = tmp_path / "library-2"
    write_book(drive / "gone.pdf", "Gone")
    write_map(drive / "town.png")
    shutil.copy(write_book(library / "both.pdf"), drive)
    run_steps(lake, library, drive)
    shutil.rmtree(drive)
    run_steps(lake)
    assert command_json("audit", "missing", "--lake", lake) == [{"cause": f"{drive} is missing.", "files": 3}]
    done = command("forget", "library-2", "--lake", lake, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, f"Forgot {drive}: 3 files.\n")
    run_steps(tmp_path / "fresh", library)
    assert tables(lake, but=["changes"]) == tables(tmp_path / "fresh", but=["changes"])
    assert pq.read_table(lake / "current" / "modules")["title"].to_pylist() == ["The Sunken Keep"]
    assert not run_steps(lake).notices


def test_a_path_inside_a_library_folder_stays_out_until_it_is_named_again(library, lake, shelve):
    scan(lake, shelve(library, "a.pdf", "b[1].pdf", "b1.pdf", "old/c.pdf"), library / "old")
    forget_paths(Store(lake), [library / "b[1].pdf", library / "old"])
    scan(lake, library)
    assert set(files(lake)) == {"a.pdf", "b1.pdf"} and (library / "old" / "c.pdf").exists()
    scan(lake, library / "old")
    assert set(files(lake)) == {"a.pdf", "b1.pdf", "c.pdf"}


def test_the_last_book_of_an_emptied_folder_can_be_forgotten_alone(library, lake, shelve):
    scan(lake, shelve(library, "a.pdf"))
    (library / "a.pdf").unlink()
    forget_paths(Store(lake), [library / "a.pdf"])
    assert not scan(lake).notices and not files(lake)
    shelve(library, "a.pdf")
    scan(lake)
    assert files(lake) == {"a.pdf": None}


def test_rows_of_a_line_deleted_by_hand_can_be_forgotten(library, lake, shelve):
    scan(lake, shelve(library, "a.pdf"))
    (lake / "lorelake.toml").write_text("paths = []")
    forget_paths(Store(lake), [library])
    assert not scan(lake).notices and not files(lake)


def test_one_wrong_path_forgets_nothing(library, lake, tmp_path, shelve):
    scan(lake, shelve(library, "a.pdf"))
    with pytest.raises(InputError, match=r"nothing from .*libr\. Its library is: .*library\."):
        forget_paths(Store(lake), [library, tmp_path / "libr"])
    assert not scan(lake).notices and files(lake) == {"a.pdf": None}
