import json
import shutil

import dagster as dg
import pytest

import lorelake
from lorelake_assets.definitions import build_definitions
from lorelake_assets.launch.refreshing import refresh_lake
from lorelake_warehouse.store import Store
from support.engine import RunRecord
from support.lakes import command, execute_job, refresh, write_book

pytestmark = pytest.mark.slow

CRYPTS = "-- Rooms für the dead.\r\nselect name from areas where name = 'Crypt';\r\n"


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audited")
    audits = folder / "lake" / "audits"
    audits.mkdir(parents=True)
    (audits / "my crypts.SQL").write_bytes(CRYPTS.encode("utf-16"))
    (audits / "a_meddler.sql").write_text("drop view areas; select 1 where false", encoding="utf-8-sig")
    (audits / "typo.sql").write_text("select nmae from areas")
    (audits / "blank.sql").write_text("-- Later.\n")
    (audits / "._typo.sql").write_bytes(b"\0\5")
    refresh(folder / "lake", write_book(folder / "keep.pdf"))
    record = RunRecord()
    assert refresh_lake(Store(folder / "lake"), {}, record) == []
    return folder / "lake", record


def test_each_file_is_a_check_that_warns_and_stops_no_run(audited):
    lake, record = audited
    keys = build_definitions(lake).resolve_asset_graph().asset_check_keys
    own = sorted(key.name for key in keys if key.name.startswith("audit_") and key.asset_key == dg.AssetKey("sources"))
    assert [name[:15] for name in own] == ["audit_a_meddler", "audit_blank", "audit_my_crypts", "audit_typo"]
    checks = execute_job(lake).get_asset_check_evaluations()
    assert {check.check_name for check in checks if not check.passed} == set(own[1:])
    blank, crypts, typo = record.notices
    assert "blank.sql holds no query" in blank and "'my crypts' finds rows" in crypts
    assert "typo.sql" in typo and "nmae" in typo


def test_each_file_is_an_audit(audited):
    lake, _ = audited
    assert lorelake.open(lake).audit("my crypts").rows() == [("Crypt",)]
    assert "Rooms für the dead." in command("audit", "--list", "--lake", lake).stdout
    done = command("audit", "--check", "--format", "json", "--lake", lake)
    assert {"audit": "my crypts", "name": "Crypt"} in json.loads(done.stdout)
    assert done.returncode == 1 and "do not pass: blank, my crypts, typo." in done.stderr
    done = command("audit", "typo", "--lake", lake)
    assert done.returncode == 1 and "typo.sql" in done.stderr and len(done.stderr.splitlines()) == 1


def test_audits_without_rows_pass(audited, lake):
    shutil.copytree(audited[0], lake, ignore=shutil.ignore_patterns("typo.sql", "blank.sql", "*.SQL"))
    assert command("audit", "--check", "--lake", lake).returncode == 0
