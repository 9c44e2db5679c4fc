import shutil

import dagster as dg
import pytest

import lorelake
import lorelake_sql
from lorelake_assets.definitions import build_definitions
from lorelake_assets.launch.history import open_instance
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.lakes import REPOSITORY, command, contents, rows


def test_every_table_is_a_described_asset_under_the_prefix(lake):
    specs = build_definitions(lake, key_prefix="games").resolve_all_asset_specs()
    assert {tuple(spec.key.path) for spec in specs} == {("games", name) for name in TABLES if name != "ledger"}
    assert all(spec.description and "dagster/column_schema" in spec.metadata for spec in specs)
    assert not lake.exists()


@pytest.mark.slow
def test_the_workspace_validates(tmp_path):
    done = command("definitions", "validate", "-w", REPOSITORY / "workspace.yaml", module="dagster", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_dagsters_own_command_gives_the_same_tables(example_lake, lake, tmp_path):
    lake.mkdir()
    shutil.copy(example_lake / "lorelake.toml", lake)
    arguments = ["asset", "materialize", "-m", "lorelake_assets.definitions", "--select", "*"]
    done = command(*arguments, "--partition-range", "0...f", module="dagster", cwd=tmp_path, LORELAKE_LAKE=lake)
    assert done.returncode == 0, done.stderr
    assert contents(lake) == contents(example_lake)


def test_a_run_is_recorded_with_row_counts(example_lake):
    with open_instance(Store(example_lake)) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("areas"))
        assert len(instance.get_materialized_partitions(dg.AssetKey("pages"))) == 16
    recorded = event.asset_materialization.metadata["dagster/row_count"].value
    assert rows(example_lake, "select count(*) from areas") == [(recorded,)]


def test_someone_elses_asset_loads_a_table_as_a_frame(example_lake):
    @dg.asset
    def dungeon_names(dungeons):
        return sorted(dungeons["name"])

    ours = build_definitions(example_lake)
    result = dg.materialize([*ours.assets, dungeon_names], selection=[dungeon_names], resources=ours.resources)
    assert result.output_for_node("dungeon_names") == sorted(lorelake.open(example_lake).table("dungeons")["name"])


@pytest.mark.parametrize(
    ("check", "parameters", "table", "damaged"),
    [
        ("unique_key", {"table": "areas", "key": ["source_id", "area_id"]}, "areas", "from areas union all from areas"),
        (
            "no_orphan_rows",
            {"tables": ["areas", "pages"]},
            "pages",
            "select * replace ('gone' as source_id) from pages",
        ),
        ("areas_have_levels", None, "indexed_levels", "from indexed_levels where level = 1"),
        ("pins_lie_on_maps", None, "area_pins", "select * replace (x_pt + 900 as x_pt) from area_pins"),
        ("pages_in_one_window", None, "survey_answers", "select * replace (2 as first_page) from survey_answers"),
        ("pages_in_one_window", None, "survey_answers", "from survey_answers union all from survey_answers"),
        ("coverage_sums_to_image", None, "scene_classes", "from scene_classes where class_name != 'house'"),
    ],
)
def test_each_check_finds_the_damage_that_it_is_for(example_lake, check, parameters, table, damaged):
    query = lorelake_sql.load("checks", check).text
    with lorelake.open(example_lake).connect() as connection:
        assert not connection.sql(query, params=parameters).fetchall()
        connection.execute(f"create table damaged as {damaged}; create or replace view {table} as from damaged")
        assert connection.sql(query, params=parameters).fetchall()
