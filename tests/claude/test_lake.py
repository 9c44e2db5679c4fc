import json
import shutil

import dagster as dg
import pymupdf
import pytest

import lorelake
from lorelake_assets.defs.job import WHOLE_RUN_TAGS, range_tags
from lorelake_assets.library.settings_file import add_to_library
from lorelake_assets.steps.books import layout_answers
from lorelake_warehouse.store import Store
from support import stand_in_replies as replies
from support.answers import census_of, survey_of
from support.lakes import execute_job, refresh, rows
from support.stand_in import DUNGEON, KEY, OTHER_KEY
from support.stand_in_books import buy_for_lake, name_of, names_sent, readers, write_named_book

pytestmark = pytest.mark.slow

CLAUDE = {"reader": "claude", "max_usd": 5}


def write_settings(lake, text):
    lake.mkdir(exist_ok=True)
    (lake / "lorelake.toml").write_text(text)


def test_nothing_is_sent_unless_claude_was_chosen_with_a_cap(api, lake, library):
    write_named_book(library, "Ash")
    refresh(lake, library, max_usd=5, redo=True)
    assert "--max-usd" in buy_for_lake(lake, reader="claude")
    assert not api.paths


def test_a_paid_answer_survives_every_change_but_the_pages(api, lake, library, tmp_path):
    path = write_named_book(library, "Ash")
    shutil.copy(path, library / "Copy.pdf")
    with pymupdf.open(path) as pdf:
        pdf[0].add_highlight_annot(pdf[0].search_for("Entrance Hall"))
        pdf.save(tmp_path / "Marked.pdf", garbage=4, deflate=True, use_objstms=True)
    assert not refresh(lake, library, **CLAUDE).failed_checks
    assert rows(lake, "select name from dungeons") == [(DUNGEON,)]
    assert rows(lake, "select count(box) from areas where text like '%Two goblins%'") == [(6,)]

    for book in library.iterdir():
        book.unlink()
    write_named_book(library, "Birch")
    refresh(lake)
    assert readers(lake) == {"Birch": "layout"}

    (library / "Birch.pdf").unlink()
    shutil.move(tmp_path / "Marked.pdf", library)
    refresh(lake, **CLAUDE, window_pages=1, claude={"model": "claude-opus-5-6", "effort": "low"})
    assert readers(lake) == {"Marked": "claude"}
    assert len(api.requests) == 2


def test_redo_replaces_an_index_only_with_a_whole_one(api, lake, library):
    write_named_book(library, "Ash")
    refresh(lake, library, **CLAUDE)
    first_areas, read_rightly = rows(lake, "from areas order by all"), api.answer

    api.reply = lambda request: replies.INVALID_JSON if request.reading == "census" else replies.GOOD
    api.answer = lambda request: survey_of() if request.reading == "survey" else census_of(survey_of())
    assert "keeps its index" in refresh(lake, **CLAUDE, redo=True).notices[-1]
    assert rows(lake, "from areas order by all") == first_areas

    [cost] = lorelake.open(lake).audit("cost").to_dicts()
    assert (cost["book"], cost["answers"], cost["failed_calls"]) == ("Ash.pdf", 3, 3)
    assert cost["cost_usd"] == pytest.approx(api.billed_usd, abs=1e-6)
    assert 0 < cost["failed_usd"] < cost["cost_usd"] and "not valid" in cost["last_error"]

    api.reply_in_turn()
    refresh(lake, **CLAUDE, redo=True)  # whole now, but it found no area
    assert rows(lake, "from areas order by all") == first_areas

    api.answer = read_rightly
    refresh(lake, **CLAUDE, redo=True, claude={"model": "claude-opus-5-6"})
    assert rows(lake, "select distinct model from survey_answers where reader = 'claude'") == [("claude-opus-5-6",)]
    assert rows(lake, "select count(*) from paid_answers") == [(6,)]


@pytest.mark.slow
def test_runs_of_one_night_or_one_backfill_share_a_cap(api, lake, library):
    for name in ("Ash", "Birch", "Cedar", "Damson"):
        write_named_book(library, name)
    write_settings(lake, 'reader = "claude"\nmax_usd = 0.3\nworkers = 1\n')
    add_to_library(Store(lake), [library], [])
    api.reply = lambda request: replies.DEAREST
    for number, tags in enumerate([WHOLE_RUN_TAGS, WHOLE_RUN_TAGS | {"dagster/backfill": "abc"}], start=1):
        assert execute_job(lake, tags).success
        sent_count = len(api.requests)
        said = refresh(lake, run_fields={"backfill_id": tags.get("dagster/backfill")}).notices[-1]
        assert "The cap has too little left" in said
        assert len(api.requests) == sent_count
        assert 0.3 * number - 0.2 < api.billed_usd <= 0.3 * number
        assert list(readers(lake).values()).count("claude") == number
    assert readers(lake) == {"Ash": "claude", "Birch": "claude", "Cedar": "layout", "Damson": "layout"}


@pytest.mark.parametrize("has_a_run_of_its_own", [False, True])
def test_a_backfill_sends_only_its_buckets(api, lake, library, has_a_run_of_its_own):
    for name in ("Ash", "Birch", "Cedar", "Damson"):
        write_named_book(library, name)
    refresh(lake, library)
    write_settings(lake, f'reader = "claude"\nmax_usd = 5\nworkers = 1\npaths = [{json.dumps(str(library))}]\n')
    buckets = dict(rows(lake, "select parse_filename(name, true), source_id[1] from sources"))
    bucket, backfill = buckets["Ash"], {"dagster/backfill": "abc"}
    with dg.DagsterInstance.ephemeral() as instance:
        runs = [(backfill | range_tags([bucket]), ["layout_answers", "claude_calls"])]
        if has_a_run_of_its_own:
            runs = [(backfill | {"dagster/partition": bucket}, ["layout_answers"]), (backfill, ["claude_calls"])]
        for tags, names in runs:
            assert execute_job(lake, tags, instance=instance, asset_selection=list(map(dg.AssetKey, names))).success
    assert names_sent(api) == sorted(name for name in buckets if buckets[name] == bucket) != sorted(buckets)


def test_a_scheduled_run_that_claude_stops_fails_and_still_refreshes_the_lake(api, lake, library):
    write_named_book(library, "Ash")
    write_named_book(library, "Birch")
    write_settings(lake, 'reader = "claude"\nmax_usd = 5\nworkers = 1\nclaude.concurrency = 1\n')
    add_to_library(Store(lake), [library], [])
    api.reply = lambda request: replies.OWN_LIMIT if name_of(request) == "Birch" else replies.GOOD
    result = execute_job(lake, raise_on_error=False)
    [failure] = result.get_step_failure_events()
    assert not result.success and "usage limits" in failure.step_failure_data.error.message
    assert readers(lake) == {"Ash": "claude", "Birch": "layout"}


def test_retry_buys_only_what_a_book_that_was_given_up_lacks(api, lake, library):
    for name in ("Ash", "Birch", "Cedar"):
        write_named_book(library, name)
    api.reply = lambda one: replies.MODEL_REFUSAL if name_of(one) != "Ash" and one.reading == "census" else replies.GOOD
    refresh(lake, library, **CLAUDE)
    for _ in range(2):
        buy_for_lake(lake, **CLAUDE)
    api.requests.clear()
    api.reply_in_turn()
    assert "--retry" in buy_for_lake(lake, **CLAUDE) and not api.requests
    # The pass that is told to retry may leave the buying to a later one, which is not.
    buy_for_lake(
        lake, **CLAUDE, retry=True, named_paths=(str(library / "Cedar.pdf"),), run_fields={"is_last_range": False}
    )
    buy_for_lake(lake, **CLAUDE)
    refresh(lake, **CLAUDE, retry=True)
    assert [(name_of(one), one.reading) for one in api.requests] == [("Cedar", "census"), ("Birch", "census")]
    assert set(readers(lake).values()) == {"claude"}


def test_an_offline_run_with_another_workspaces_key_says_so_and_loses_nothing(api, lake, library, monkeypatch):
    write_named_book(library, "Ash")
    refresh(lake, library, **CLAUDE, batch=True)
    api.end_batches()
    monkeypatch.setenv("ANTHROPIC_API_KEY", OTHER_KEY)
    assert "Run with a key of the workspace wrkspc_home" in buy_for_lake(lake)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    refresh(lake, **CLAUDE)
    assert readers(lake) == {"Ash": "claude"} and len(api.requests) == 2


def test_auto_sends_only_the_books_in_doubt(api, lake, library):
    write_named_book(library, "Ash")
    write_named_book(library, "Birch", keys=(1, 2, 3, 7, 8, 9))
    refresh(lake, library)
    assert rows(
        lake, "select distinct name from disputes d join sources using (source_id) where d.status = 'open'"
    ) == [("Birch.pdf",)]
    write_named_book(library, "Cedar")
    write_named_book(library, "Damson", keys=(1, 2, 3, 7, 8, 9))
    refresh(lake, reader="auto", max_usd=5)
    buy_for_lake(lake, reader="auto", max_usd=5)
    assert names_sent(api) == ["Birch", "Damson"] and len(api.requests) == 4


def test_auto_sends_a_book_with_a_doubtful_site(api, lake, library, monkeypatch):
    read_layout = layout_answers.read_layout

    def read(document, window_pages):
        answers = read_layout(document, window_pages)
        for entry in answers[0].evidence["entries"]:
            entry["confidence"] = 0.9 if "Ash" in document.pages[0].text else 0.3
        return answers

    monkeypatch.setattr(layout_answers, "read_layout", read)
    write_named_book(library, "Ash")
    write_named_book(library, "Birch")
    refresh(lake, library)
    write_named_book(library, "Cedar")
    refresh(lake, reader="auto", max_usd=5)
    assert names_sent(api) == ["Birch", "Cedar"]


def test_model_effort_and_prices_are_settings(api, lake, library):
    write_named_book(library, "Ash")
    (library / "Torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    write_settings(
        lake, '[claude]\nmodel = "claude-opus-5-6"\neffort = "low"\nprices.claude-opus-5-6 = {input = 8, output = 40}\n'
    )
    refresh(lake, library, **CLAUDE)
    assert {(name_of(one), one.body["model"], one.body["output_config"]["effort"]) for one in api.requests} == {
        ("Ash", "claude-opus-5-6", "low")
    }
    assert rows(lake, "select sum(cost_usd) from survey_answers") == [(pytest.approx(2 * api.billed_usd),)]
