"""Whole lakes that are damaged and then run. DAMAGE_SEED draws other files and other cuts."""

import os
import random
import shutil
from typing import NamedTuple

import dagster as dg
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake_assets.definitions import build_definitions
from lorelake_assets.launch.refreshing import prepare_lake
from lorelake_assets.steps.books.ocr_cache import LakeOcrCache
from lorelake_assets.steps.pipeline import CLAUDE_CALLS_STEP, PIPELINE
from lorelake_warehouse.manifest import manifest_key, read_latest
from lorelake_warehouse.repair import verify_files
from lorelake_warehouse.salvage import PAID_TABLES
from lorelake_warehouse.store import Store
from support.corrections import column, correct
from support.damage import HARMS, delete, empty, truncate, zero, zero_a_stretch
from support.engine import run_steps, states, tables
from support.lakes import rows, write_map
from support.released import RELEASED
from support.stand_in import StandIn
from support.stand_in_books import readers, write_named_book

SEED = int(os.environ.get("DAMAGE_SEED", 0))
pytestmark = pytest.mark.slow


class Undisturbed(NamedTuple):
    lake: object
    library: object
    api: StandIn
    request_count: int
    tables: dict


def invoke(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def run(lake, *arguments):
    return invoke("run", "--lake", lake, "--workers", 1, *arguments)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """A lake with paid answers, corrections and settings, whose every run would buy what it lacked."""
    folder = tmp_path_factory.mktemp("undisturbed")
    lake, library = folder / "lake", folder / "library"
    write_named_book(library, "Ash", keys=(1, 2, 3, 5, 6))
    write_named_book(library, "Birch")
    write_named_book(library, "Excluded")
    write_map(library / "town.png")
    lake.mkdir()
    (lake / "lorelake.toml").write_text('reader = "claude"\nmax_usd = 50\nexclude = ["Excluded.pdf"]\n')
    (lake / "creatures.toml").write_text('construct = ["chest"]\n')
    with StandIn() as api, pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        for name, value in (api.environment | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}).items():
            patch.setenv(name, value)
        run_steps(lake, library)
        correct(lake, "rename-area", "Ash", "1", "--name", "Höhle")
        correct(lake, "drop-area", "Birch", "2")
        correct(lake, "drop-object", "town.png", "10,10")
        run(lake)
        assert readers(lake) == {"Ash": "claude", "Birch": "claude"}
        assert column(lake, "corrections", "status") == ["applied"] * 3
        yield Undisturbed(lake, library, api, len(api.requests), tables(lake))


@pytest.fixture
def copied(undisturbed, lake):
    """A copy of that lake, whose current/ holds links again."""
    shutil.copytree(undisturbed.lake, lake, ignore=shutil.ignore_patterns("current"))
    run_steps(lake, steps=[])
    verify_files(Store(lake))
    return lake


def assert_healed(lake, undisturbed, harm=""):
    assert len(undisturbed.api.requests) == undisturbed.request_count, harm
    assert tables(lake) == undisturbed.tables, harm
    for name, expected in undisturbed.tables.items():
        files = lake.glob(f"current/{name}/*")
        assert sorted((row for path in files for row in pq.read_table(path).to_pylist()), key=repr) == expected, harm


def file_of_kind(lake, kind, chance):
    """A file that the lake is using. A step's name stands for any of its files in data/."""
    manifest = read_latest(Store(lake))
    folder, _, name = kind.rpartition("/")
    if name == "manifests":
        return lake / folder / manifest_key(manifest.number)
    if name in manifest.steps:
        keys = [segment.key(table) for segment in manifest.segments(name) for table in segment.rows]
        return lake / folder / chance.choice(keys)
    return chance.choice(sorted(lake.glob(kind)))


BOOKKEEPING = ["checked.json", "code.json", "verified.json", "last_run.parquet", "locks/*.lock", "dagster/*.yaml"]
SPARES_OF_SMALL_FILES = ["spare/manifests", "spare/*.toml"]
ANNOUNCED = [
    *(step.name for step in PIPELINE),
    *("manifests", "current/*/*", "spare/claude_calls", "spare/files"),
    *("corrections.toml", "lorelake.toml", "creatures.toml", "dagster/event_log.db"),
]


def test_each_kind_of_file_is_deleted_and_cut_in_turn(undisturbed, copied):
    chance = random.Random(SEED)
    for kind in ANNOUNCED + BOOKKEEPING + SPARES_OF_SMALL_FILES:
        # A file that is cut between two lines cannot be told from one that was edited: see test_own_files.py.
        cuts = (empty, zero, zero_a_stretch) if kind.endswith(".toml") else (truncate, chance.choice(HARMS[2:]))
        for harm in (delete, chance.choice(cuts)):
            if kind.startswith("dagster/") and not any(copied.glob(kind)):
                shutil.copytree(undisturbed.lake / "dagster", copied / "dagster", dirs_exist_ok=True)
            path = file_of_kind(copied, kind, chance)
            (truncate if path.suffix == ".db" and harm is zero_a_stretch else harm)(path, chance)

            said = prepare_lake(Store(copied)) + run_steps(copied).notices

            what = f"{harm.__name__} {path}: {said}"
            assert_healed(copied, undisturbed, what)
            assert len(said) == (kind in ANNOUNCED), what
            verify_files(Store(copied))
            if not path.exists() and kind in BOOKKEEPING:  # only Dagster's part of a run makes some
                shutil.copy(undisturbed.lake / path.relative_to(copied), path)
    assert prepare_lake(Store(copied)) == []


def test_the_command_heals_half_of_all_files_at_once(undisturbed, copied):
    chance = random.Random(SEED)
    files = [path for path in sorted(copied.rglob("*")) if path.is_file() and "spare" not in path.parts]
    for path in chance.sample(files, len(files) // 2):
        (zero if path.suffix == ".toml" else chance.choice(HARMS))(path, chance)
    said = run(copied)
    assert "computed again from the library" in said and "restored from another copy" in said
    assert_healed(copied, undisturbed)
    assert rows(copied, "from changes where is_last_run and change not in ('added', 'disputed')") == []
    assert "warning" not in run(copied)


def test_the_spare_folder_alone_is_enough(undisturbed, lake):
    shutil.copytree(undisturbed.lake / "spare", lake / "spare")
    prepare_lake(Store(lake))
    run_steps(lake)
    assert_healed(lake, undisturbed)


def test_a_scheduled_run_heals_too(undisturbed, copied, tmp_path):
    for path in copied.glob("data/ledger/*"):
        empty(path, None)
    (copied / "corrections.toml").unlink()
    definitions = build_definitions(copied)
    with (
        dg.DagsterInstance.local_temp(str(tmp_path)) as instance,
        dg.build_schedule_context(instance, repository_def=definitions.get_repository_def()) as tick,
    ):
        [request] = definitions.resolve_schedule_def("lorelake_nightly").evaluate_tick(tick).run_requests
    assert definitions.resolve_job_def("lorelake_refresh").execute_in_process(tags=request.tags).success
    assert (copied / "corrections.toml").exists()
    assert_healed(copied, undisturbed)


def test_a_history_that_is_garbled_within_is_set_aside(copied):
    with (copied / "dagster" / "event_log.db").open("r+b") as file:
        file.seek(2**16)
        file.write(bytes(2**17))
    (copied / "dagster" / "dagster.yaml").write_text("telemetry:\n  ena")
    (copied / "checked.json").unlink()  # so that Dagster has work
    assert "The history of runs was damaged" in run(copied)
    assert (copied / "dagster" / "damaged" / "event_log.db").exists()
    assert "enabled: false" in (copied / "dagster" / "dagster.yaml").read_text()


def test_the_ui_says_that_it_has_set_a_history_aside(copied, monkeypatch):
    monkeypatch.setattr("lorelake_assets.launch.servers.serve", lambda *_: None)
    (copied / "dagster" / "event_log.db").write_text("garbled")
    assert "The history of runs was damaged" in invoke("ui", "--lake", copied)


def test_damage_that_only_a_step_meets_is_healed_in_the_same_run(undisturbed, copied, monkeypatch):
    stamps = Store(copied).stamps(str(path.relative_to(copied)) for path in copied.rglob("*.parquet"))
    real = Store.stamps
    monkeypatch.setattr(
        Store, "stamps", lambda store, keys: {k: stamps.get(k, v) for k, v in real(store, keys).items()}
    )
    for path in copied.glob("data/documents/*"):
        zero(path, None)
    assert "computed again" in run(copied)
    assert_healed(copied, undisturbed)


def test_a_quiet_night_reads_no_file_to_check_it(copied, monkeypatch):
    keys, read = [], Store.read
    monkeypatch.setattr(Store, "read", lambda store, key: keys.append(key) or read(store, key))
    assert prepare_lake(Store(copied)) == []
    assert keys and not [key for key in keys if key.endswith(".parquet")]


def test_sources_out_of_reach_keep_what_is_left_of_them(undisturbed, copied, tmp_path):
    areas = rows(copied, "from areas order by all")
    for name in ("files", "sources", "page_lines", "scene_pixels"):
        for path in copied.glob(f"data/{name}/*"):
            empty(path, None)
    away = undisturbed.library.rename(tmp_path / "away")
    try:
        run(copied)
        assert set(states(copied).values()) == {"pending"}
        assert rows(copied, "from areas order by all") == areas
        assert column(copied, "corrections", "status") == ["pending"] * 3
        assert "Ash.pdf" in invoke("search", "Höhle", "--lake", copied)
        invoke("report", "--out", tmp_path / "report", "--lake", copied)
        for path in copied.glob("data/areas/*"):
            empty(path, None)
        prepare_lake(Store(copied))
        run_steps(copied)
        assert column(copied, "corrections", "status") == ["pending"] * 3
        assert rows(copied, "from levels") == [] != rows(copied, "from survey_answers")
        invoke("report", "--out", tmp_path / "report", "--lake", copied)
    finally:
        away.rename(undisturbed.library)
    run_steps(copied)
    assert_healed(copied, undisturbed)


def test_a_released_lake_gets_its_spares_at_its_next_run(tmp_path):
    lake = shutil.copytree(RELEASED / "format-1" / "lake", tmp_path / "lake")
    paid = [rows(lake, f"from {table.name} order by all") for table in CLAUDE_CALLS_STEP.tables]
    assert prepare_lake(Store(lake)) == []
    for table in CLAUDE_CALLS_STEP.tables:
        for path in lake.glob(f"data/{table.name}/*"):
            empty(path, None)
    assert "restored from another copy" in prepare_lake(Store(lake))[0]
    assert [rows(lake, f"from {table.name} order by all") for table in PAID_TABLES] == paid


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_answer_of_ocr_is_read_again(copied, harm):
    cache = LakeOcrCache(str(copied))
    cache.put("key", "The Sunken Keep")
    harm(copied / "ocr" / "key.gz", random.Random(SEED))
    assert cache.get("key") is None
