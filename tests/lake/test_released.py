import json
import shutil

import pytest

import lorelake
from lorelake_warehouse.manifest import FORMAT_VERSION
from support.lakes import contents, refresh, rows, statuses
from support.released import RELEASED, summarize
from support.stand_in_books import readers


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format-{}".format)
def released(request, tmp_path):
    return shutil.copytree(RELEASED / f"format-{request.param}", tmp_path / "released")


def test_every_row_reads_as_it_was_written(released):
    written = json.loads((released / "tables.json").read_text())
    assert all(written[name]["rows"] for name in ("areas", "instances", "paid_answers"))
    assert {name: summarize(released / "lake", name, table["columns"]) for name, table in written.items()} == written


def test_it_answers_questions(released):
    lake = lorelake.open(released / "lake")
    assert set(lake.search("crypt")["file"]) == {"Ash.pdf", "Birch.pdf"}
    assert lake.count("town.png", "house", "left")["answer"].item() == 1
    assert len(lake.audit()) == len(lake.sql("from disputes where status = 'open'"))


def test_a_column_added_since_is_null_until_the_next_run(released):
    lake, query = (
        released / "lake",
        "select distinct reader, confidence is null from dungeons join modules using (source_id)",
    )
    assert dict(rows(lake, query)) == {"claude": True, "layout": True}
    refresh(lake, released / "library")
    assert sorted(rows(lake, query)) == [("claude", True), ("layout", False)]


def test_a_run_carries_on_from_it_and_keeps_what_was_paid_for(released, tmp_path):
    lake, library = released / "lake", released / "library"
    paid = rows(lake, "from paid_answers order by all")
    refresh(tmp_path / "fresh", library)
    (lake / "lorelake.toml").write_text(f"paths = [{json.dumps(str(library))}]")
    assert not {check for check in refresh(lake).failed_checks if not check.startswith(("sources.", "disputes."))}
    assert readers(lake) == {"Ash": "claude", "Birch": "layout"}
    assert rows(lake, "from paid_answers order by all") == paid
    assert statuses(lake) == statuses(tmp_path / "fresh")
    carried, fresh = contents(lake), contents(tmp_path / "fresh")
    assert all(carried[name] == fresh[name] for name in ("pages", "instances", "side_counts"))
