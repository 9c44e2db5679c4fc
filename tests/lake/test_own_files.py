"""corrections.toml and lorelake.toml, when they are damaged and when they are only edited."""

import os

import pytest

import lorelake
from lorelake_assets.incremental.healing import heal
from lorelake_assets.library.own_files import keep_own_files, read_own_file, write_own_file
from lorelake_core.corrections.file import NEW_FILE
from lorelake_warehouse.arrow import from_rows
from lorelake_warehouse.commits import replace_tables
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.audit import CORRECTIONS
from support.engine import RunRecord

ENTRIES = [f'\n[[correction]]\naction = "drop-area"\nfile = "Höhle.pdf"\narea = "{n}"\nreason = "No"\n' for n in "12"]
WHOLE = "version = 1\n" + "".join(ENTRIES)


@pytest.fixture(autouse=True)
def no_syncing(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def after_change(lake, name, before, after):
    """What the file holds after the next run, and what that run said."""
    store, record = Store(lake), RunRecord()
    write_own_file(store, name, before)
    (lake / name).unlink() if after is None else (lake / name).write_bytes(after)
    read = read_own_file(store, name)
    keep_own_files(store, record)
    assert read == store.read(name)
    return read, " ".join(record.notices)


def test_corrections_cut_anywhere_are_restored_or_kept_beside_and_never_in_silence(lake):
    whole, obeyed = WHOLE.encode(), set()
    for length in range(len(whole) - 1):
        read, said = after_change(lake, "corrections.toml", whole, whole[:length])
        if read == whole:
            assert "restored from its spare" in said
        else:
            assert "ends sooner" in said and (lake / "spare" / "longer-corrections.toml").read_bytes() == whole
            obeyed.add(read.decode().strip())
    assert obeyed == {"version = 1", f"version = 1\n{ENTRIES[0]}".strip()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_lost_or_zeroed_file_is_restored(lake, encoding):
    whole = WHOLE.encode(encoding)
    for damaged in (None, bytes(4096), whole[:60] + bytes(len(whole) - 60)):
        read, said = after_change(lake, "corrections.toml", whole, damaged)
        assert read == whole and "restored" in said


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("corrections.toml", WHOLE, WHOLE.replace(ENTRIES[0], "")),
        ("corrections.toml", WHOLE, "# None any more.\n"),
        ("lorelake.toml", "ocr = false\nmax_usd = 50\n", "ocr = false\nmax_usd = 5"),
        ("lorelake.toml", "ocr = false\nmax_usd = 50\n[claude]\n", "ocr = false\n"),
    ],
)
def test_an_edit_is_obeyed_and_becomes_the_spare(lake, name, before, after):
    assert after_change(lake, name, before.encode(), after.encode())[0] == after.encode()
    (lake / name).unlink()
    assert read_own_file(Store(lake), name) == after.encode()


@pytest.mark.parametrize("line_end", ["\n", ""])
def test_the_files_own_first_comment_is_enough_to_empty_it(lake, line_end):
    comment = (NEW_FILE.partition("\n")[0] + line_end).encode()
    assert after_change(lake, "corrections.toml", (NEW_FILE + ENTRIES[0]).encode(), comment)[0] == comment


def test_a_mistaken_edit_is_left_to_be_mended_and_spoils_no_spare(lake):
    assert after_change(lake, "lorelake.toml", b"ocr = false\n", b"ocr = False\n") == (b"ocr = False\n", "")
    assert (lake / "spare" / "lorelake.toml").read_bytes() == b"ocr = false\n"


def test_corrections_that_are_lost_with_no_spare_stop_the_run(lake):
    applied = from_rows(CORRECTIONS, [dict.fromkeys(CORRECTIONS.column_names)])
    replace_tables(Store(lake), "sources", {CORRECTIONS.name: applied})
    with pytest.raises(lorelake.LakeError, match=r"corrections\.toml is missing or empty"):
        heal(Store(lake))
    (lake / "corrections.toml").write_text("# None.\n")
    assert heal(Store(lake)) == []
