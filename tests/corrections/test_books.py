"""Corrections of a book, through the command and into the tables."""

import shlex
import shutil

import pymupdf
import pytest
from typer.testing import CliRunner

import lorelake
from lorelake._cli import app
from lorelake_core.books.corrections.remedies import remedies
from lorelake_core.errors import InputError
from support.answers import area, census_of, dungeon, level, survey_of
from support.corrections import MISSED, column, correct, write_two_sites
from support.engine import run_steps, table, tables
from support.lakes import command, contents, published_contents
from support.stand_in import StandIn
from support.stand_in_books import buy_for_lake

RAW = ("pages", "page_lines", "layout_answers", "survey_answers", "merged_indexes")


def gap(lake):
    return next(row for row in table(lake, "disputes") if row["key"] == "4" and row["page"] == 1)


def areas(lake):
    return {row["area_id"]: row for row in table(lake, "areas")}


def test_a_disputes_own_command_fixes_it_in_every_table_and_undo_restores_them(lake):
    before, dispute = tables(lake), gap(lake)
    fix, _ = remedies(dispute)
    assert fix.label == "Add area 4"
    assert fix.command in lorelake.open(lake).audit("disputes")["command"]
    correct(lake, *shlex.split(fix.command)[2:])

    added = areas(lake)["the-keep/1/4"]
    assert (added["name"], added["position"], added["source_pages"], len(added["box"])) == ("Chapel", 4, [1], 4)
    assert added["text"] == f"4. Chapel\n{MISSED}"
    assert areas(lake)["the-keep/1/3"]["text"].endswith("frame.")
    assert ("the-keep/1/4", "skeleton", 3) in column(lake, "area_monsters", "area_id", "slug", "count")
    assert lorelake.open(lake).search("altar")["key"].to_list() == ["4"]
    assert gap(lake) == dispute | {"status": "corrected", "fix": None}
    assert column(lake, "corrections", "status", "reason") == [("applied", dispute["message"])]
    assert all(table(lake, name) == before[name] for name in RAW)
    assert published_contents(lake) == contents(lake)
    assert not run_steps(lake).read

    correct(lake, "undo")
    assert tables(lake) == before


@pytest.mark.slow
def test_each_action_shows_in_the_tables_and_disputes_follow_their_dungeon(lake, tmp_path):
    dispute_id = gap(lake)["dispute_id"]
    correct(lake, "accept", dispute_id)
    correct(lake, "rename-dungeon", "keep.pdf", "keep", "--name", "Old Fort")
    correct(lake, "rename-area", "keep.pdf", "Kennel", "--name", "Dog Run", "--key", "2a")
    correct(lake, "drop-area", "keep.pdf", "mine/3")
    correct(lake, "move-area", "keep.pdf", "6", "--level", 2)
    correct(lake, "split-dungeon", "keep.pdf", "Forge", "--name", "Smithy")
    correct(lake, "merge-dungeon", "keep.pdf", "mine", "--into", "old-fort")
    correct(lake, "set", "keep.pdf", "title", "Two Sites")
    correct(lake, "set", "keep.pdf", "hooks", "A bell rings.", "A dog barks.")

    own = {key: row["name"] for key, row in areas(lake).items() if row["source_id"] == gap(lake)["source_id"]}
    assert own == {
        "old-fort/1/1": "Gate",
        "old-fort/1/2a": "Dog Run",
        "old-fort/1/3": "Armoury",
        "old-fort/1/5": "Cistern",
        "old-fort/2/1": "Shaft",
        "old-fort/2/2": "Gallery",
        "old-fort/2/6": "Larder",
        "smithy/1/4": "Forge",
    }
    assert ("Two Sites", ["A bell rings.", "A dog barks."]) in column(lake, "modules", "title", "hooks")
    assert [gap(lake)[name] for name in ("dispute_id", "dungeon_id", "status")] == [dispute_id, "old-fort", "accepted"]
    assert set(column(lake, "corrections", "status")) == {"applied"}
    for kind, name in (("osr-forge", "survey.json"), ("markdown", "*.md"), ("csv", "areas.csv")):
        CliRunner().invoke(app, ["export", "--to", kind, "--out", str(tmp_path / kind), "--lake", str(lake)])
        assert any(b"Dog Run" in path.read_bytes() for path in (tmp_path / kind).rglob(name))


@pytest.mark.slow
def test_they_survive_a_moved_and_highlighted_book_and_a_change_of_reader(tmp_path, library, monkeypatch):
    lake, path = tmp_path / "own", write_two_sites(library / "keep.pdf")
    run_steps(lake, library)
    correct(lake, "accept", gap(lake)["dispute_id"])
    correct(lake, "rename-dungeon", "keep", "mine", "--name", "Deep Mine")
    correct(lake, "drop-area", "keep", "the-keep/1/2")
    with pymupdf.open(path) as pdf:
        pdf[0].add_highlight_annot(pdf[0].search_for("Gate"))
        pdf.save(library / "marked.pdf", garbage=4)
    path.unlink()
    run_steps(lake)
    assert column(lake, "corrections", "file", "status") == [("marked.pdf", "applied")] * 3
    assert gap(lake)["status"] == "accepted"

    mine = level(*(area(f"{key}", name, 3) for key, name in enumerate(("Shaft", "Gallery", "Sump", "Forge"), 1)))
    names = {1: "Gate", 2: "Kennel", 3: "Armoury", 4: "Chapel", 5: "Cistern", 6: "Larder"}
    keep = level(*(area(f"{key}", name, 1 + (key > 4)) for key, name in names.items()), number=2)
    survey = survey_of(dungeon("The Keep", mine), dungeon("The Mine", keep))  # the very names, on the other sites
    with StandIn() as api:
        for name, value in (api.environment | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        api.answer = lambda request: survey if request.reading == "survey" else census_of(survey)
        buy_for_lake(lake, reader="claude", max_usd=5)
    run_steps(lake)
    assert column(lake, "modules", "reader") == ["claude"]
    assert sorted(areas(lake)) == [f"deep-mine/1/{key}" for key in "1234"] + [f"the-mine/2/{key}" for key in "13456"]
    assert lorelake.open(lake).audit("stale")["message"].to_list() == ["That dispute is no longer raised."]

    write_two_sites(tmp_path / "spare.pdf")
    pymupdf.open(tmp_path / "spare.pdf").save(library / "copy.pdf", garbage=3)
    run_steps(lake)
    assert column(lake, "dungeons", "name").count("Deep Mine") == 2


@pytest.mark.slow
def test_an_edit_by_hand_redoes_one_source_and_a_run_reports_what_is_stale(lake, uncorrected):
    entry = '[[correction]]\naction = "drop-area"\nfile = "{}"\narea = {}\nreason = "Not a room"\n'
    (lake / "corrections.toml").write_text("".join(entry.format(*one) for one in (("keep.pdf", 6), ("keep.pdf", 1))))
    assert run_steps(lake).read == dict.fromkeys(
        ["modules", "search_entries", "level_maps", "map_mismatches", "disputes"], 1
    )
    assert "the-keep/1/6" not in areas(lake)
    assert {"the-keep/1/1", "the-mine/1/1"} <= areas(lake).keys()

    with (lake / "corrections.toml").open("a") as file:
        file.write(entry.format("gone.pdf", 1))
    done = command("run", "--workers", 1, "--lake", lake)
    assert "1 correction applied" in done.stdout and "2 stale corrections" in done.stdout, done.stderr
    assert lorelake.open(lake).audit("stale").select("line", "file").rows() == [(6, "keep.pdf"), (11, "gone.pdf")]


def test_another_book_under_the_same_name_is_left_alone(tmp_path, library, uncorrected):
    lake = tmp_path / "own"
    write_two_sites(library / "keep.pdf")
    run_steps(lake, library)
    correct(lake, "set", "keep", "title", "Mine")
    shutil.copy(uncorrected / "library/other.pdf", library / "keep.pdf")
    run_steps(lake)
    assert column(lake, "modules", "title") == ["The Sunken Keep"]
    assert column(lake, "corrections", "source_id", "status") == [(None, "stale")]


def test_a_book_can_be_emptied_and_filled(lake):
    correct(lake, "drop-dungeon", "other.pdf", "sunken")
    assert ("other.pdf", "empty") in column(lake, "sources", "name", "status")
    correct(lake, "add-area", "other.pdf", "2", "--new-dungeon", "Barracks")
    assert areas(lake)["barracks/1/2"]["name"] == "Guard Room"
    assert ("other.pdf", "ok") in column(lake, "sources", "name", "status")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["drop-area", "keep.pdf", "1"], "the-keep/1/1, the-mine/1/1"),
        (["drop-area", "nowhere", "1"], "no book called"),
        (["add-area", "keep.pdf", "9", "--dungeon", "mine"], "No entry for 9"),
        (["add-area", "keep.pdf", "3", "--dungeon", "mine"], "already has"),
        (["add-area", "keep.pdf", "9", "--page", 40], "no page 40"),
        (["rename-area", "keep.pdf", "6", "--key", "5"], "already has"),
        (["rename-area", "keep.pdf", "6"], "needs `name` or `key`"),
        (["split-dungeon", "keep.pdf", "Shaft", "--name", "A"], "already"),
        (["set", "keep.pdf", "page_count", "9"], "no field"),
        (["drop-object", "town", "50,150"], "pixel is grass"),
        (["drop-object", "town", "500,1"], "outside the map"),
        (["reclassify-object", "town", "15,15", "tower"], "no class 'tower'"),
        (["accept", "abc"], "no dispute"),
        (["undo"], "no corrections"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(lake, arguments, message):
    with pytest.raises(InputError, match=message):
        correct(lake, *arguments)
    assert not (lake / "corrections.toml").exists()
