import json
import pickle
import random
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

import lorelake
from lorelake_warehouse.cleanup import clean_up
from lorelake_warehouse.commits import create_lake
from lorelake_warehouse.current import publish
from lorelake_warehouse.manifest import manifest_key, manifest_numbers, read_latest
from lorelake_warehouse.repair import Repairs, repair_lake
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables.books import AREAS, LEVELS
from support.commits import answer_ids, commit_answer, commit_levels, level_counts
from support.lakes import rows
from support.s3_server import BUCKET, HOST

HOLD_LOCK = """
import sys
from lorelake_warehouse.store import Store
with Store(sys.argv[1]).lock("step"):
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def store(s3_lake):
    create_lake(Store(s3_lake))
    return Store(s3_lake)


@pytest.fixture
def other_machine(s3_lake, tmp_path, monkeypatch):
    def open_store(name="other"):
        with monkeypatch.context() as patch:
            patch.setenv("LORELAKE_HOME", str(tmp_path / name))
            return Store(s3_lake)

    return open_store


@pytest.fixture
def short_lease(s3_lake, monkeypatch):
    monkeypatch.setattr("lorelake_warehouse.s3.lease.LEASE_SECONDS", 3)


def kill_a_holder(lake):
    with subprocess.Popen(
        [sys.executable, "-c", HOLD_LOCK, lake], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        assert run.stdout.readline().strip() == b"held"
        run.kill()


def on_request(store, event, handler):
    store._bucket._client.meta.events.register(event, handler)


def refusal(status, code):
    from botocore.awsrequest import AWSResponse

    body = f"<Error><Code>{code}</Code><Message>No.</Message></Error>".encode()
    return AWSResponse("", status, {}, SimpleNamespace(stream=lambda: [body]))


def test_the_server_listens_on_loopback_alone(s3_server):
    import psutil

    sockets = psutil.Process(s3_server.process.pid).net_connections("inet")
    listening = {tuple(each.laddr) for each in sockets if not each.raddr}
    assert listening == {(HOST, port) for port in s3_server.ports.values()}


def test_one_of_many_rivals_creates_a_file(s3_lake):
    stores = [Store(s3_lake) for _ in range(6)]
    with ThreadPoolExecutor(len(stores)) as pool:
        for key in ("a", "b"):
            won = list(pool.map(lambda n, key=key: stores[n].create(key, b"%d" % n), range(len(stores))))
            assert sum(won) == 1
            assert stores[0].read(key) == b"%d" % won.index(True)


def test_rival_writers_with_no_lock_lose_and_repeat_no_commit(store):
    def write(writer):
        own = Store(str(store))
        for number in range(2):
            commit_levels(own, f"{writer}{number}", 2)
            commit_answer(own, f"{writer}{number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    expected = [f"{writer}{number}" for writer in "abcd" for number in range(2)]
    assert (level_counts(store), answer_ids(store)) == (dict.fromkeys(expected, 2), expected)


def test_a_commit_whose_reply_was_lost_is_made_once(store):
    repeated = []

    def send_again(attempts, request_dict, **_):
        if attempts == 1 and "/manifests/" in request_dict["url"]:
            repeated.append(request_dict["url"])
            return 0

    on_request(store, "needs-retry.s3.PutObject", send_again)
    commit_answer(store, "a")
    assert repeated
    assert answer_ids(store) == ["a"]


@pytest.mark.parametrize("condition", ["IfNoneMatch", "IfMatch"])
def test_a_server_that_ignores_a_condition_is_refused(s3_lake, condition):
    def drop_condition(params, **_):
        params.pop(condition, None)

    store = Store(s3_lake)
    on_request(store, "before-parameter-build.s3.PutObject", drop_condition)
    with pytest.raises(lorelake.LakeError, match=r"ignores conditional writes.*Google Cloud Storage"):
        create_lake(store)
    with pytest.raises(lorelake.LakeError, match="ignores conditional writes"), store.lock("step"):
        pass
    assert not manifest_numbers(store)


def test_a_server_that_refuses_conditions_is_refused(s3_lake):
    store = Store(s3_lake)
    on_request(store, "before-send.s3.PutObject", lambda **_: refusal(501, "NotImplemented"))
    with pytest.raises(lorelake.LakeError, match="refuses conditional writes"):
        create_lake(store)


def test_a_server_that_limits_writes_to_a_key_is_waited_for(s3_lake, monkeypatch):
    pause_seconds, written_at, refused = 0.1, {}, []

    def limit(request, **_):
        if time.monotonic() - written_at.get(request.url, 0) < pause_seconds:
            refused.append(request.url)
            return refusal(429, "TooManyRequests")
        written_at[request.url] = time.monotonic()

    monkeypatch.setattr("lorelake_warehouse.s3.bucket.THROTTLED_PAUSE_SECONDS", pause_seconds)
    store = Store(s3_lake)
    on_request(store, "before-send.s3.PutObject", limit)
    for count in (1, 2):
        with store.lock("modules"):
            commit_levels(store, "a", count)
        publish(store, [LEVELS, AREAS])
    assert refused and level_counts(store) == {"a": 2}
    assert json.loads(store.read("locks/current.lock"))["holder"] is None

    pause_seconds = 10**6
    monkeypatch.setattr("lorelake_warehouse.s3.bucket.THROTTLED_PAUSE_SECONDS", 0)
    with pytest.raises(lorelake.LakeError, match="TooManyRequests"):
        store.write("locks/current.lock", b"")


def test_machines_take_turns_at_a_lock(store, other_machine):
    store.write("count", b"0")

    def add(own):
        for _ in range(3):
            with own.lock("step"):
                own.write("count", b"%d" % (int(own.read("count")) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, [store, Store(str(store)), other_machine("b"), other_machine("c")]))
    assert store.read("count") == b"12"


def test_a_killed_holders_lock_passes_on_at_once_on_its_machine(store, monkeypatch):
    kill_a_holder(str(store))
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("it waited"))
    with store.lock("step"):
        commit_answer(store, "a")
    assert answer_ids(store) == ["a"]


def test_a_killed_holders_lock_runs_out_for_other_machines(store, other_machine, short_lease):
    kill_a_holder(str(store))
    killed = store.read("locks/step.lock")
    with other_machine().lock("step"):
        assert store.read("locks/step.lock") != killed


def test_a_living_holder_keeps_its_lock_beyond_the_lease(store, other_machine, short_lease):
    rival, entered = other_machine(), threading.Event()

    def enter():
        with rival.lock("step"):
            entered.set()

    with ThreadPoolExecutor(1) as pool, store.lock("step"):
        pool.submit(enter)
        assert not entered.wait(6)
    assert entered.is_set()


def test_a_holder_that_slept_keeps_its_answer_and_stops(store, other_machine, short_lease, monkeypatch):
    monkeypatch.setattr("lorelake_warehouse.s3.lease.Lease._keep_renewing", lambda _: None)
    with store.lock("step"), other_machine().lock("step"), pytest.raises(lorelake.LakeError, match="took over"):
        commit_answer(store, "paid")
    assert answer_ids(store) == ["paid"]


def test_clean_up_goes_by_the_servers_clock(store, monkeypatch):
    for count in (1, 2, 3):
        commit_levels(store, "a", count)
    with monkeypatch.context() as patch:
        patch.setattr(Store, "now", lambda _: time.time() + 10**7)
        clean_up(store)
    assert len(store.names("data/levels")) == 3
    clean_up(store, grace_seconds=-10)
    assert len(manifest_numbers(store)) == len(store.names("data/levels")) == 1
    assert level_counts(store) == {"a": 3}


def test_a_file_of_many_blocks_reads_whole_on_any_cursor(store):
    answer = random.Random(1).randbytes(3 * 2**20).hex()
    commit_answer(store, "a", answer)
    with lorelake.open(str(store)).connect() as connection:
        assert connection.cursor().sql("select answer from paid_answers").fetchall() == [(answer,)]


@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize("content", [None, b"", b"PAR1 cut"])
def test_a_damaged_object_is_named_in_one_line_and_restored(store, position, content):
    commit_levels(store, "a", 1)
    commit_answer(store, "a")
    commit_answer(store, "b")
    key = read_latest(store).segments("claude_calls")[position].key("paid_answers")
    store.delete(key) if content is None else store.write(key, content)
    with pytest.raises(lorelake.LakeError, match=f"^The table `paid_answers`.*{key}.*lorelake run"):
        lorelake.open(str(store)).table("paid_answers")
    assert level_counts(store) == {"a": 1}
    assert repair_lake(store) == Repairs(restored=[key])
    assert answer_ids(store) == ["a", "b"]


def test_damage_is_found_from_listings_and_a_lost_manifest_is_restored(store):
    commit_levels(store, "a", 1)
    publish(store, [LEVELS])
    repair_lake(store)
    fetched, fresh = [], Store(str(store))
    on_request(fresh, "before-parameter-build.s3.GetObject", lambda params, **_: fetched.append(params["Key"]))
    assert repair_lake(fresh) == Repairs()
    assert fetched and not [key for key in fetched if key.endswith(".parquet")]

    manifest = read_latest(store)
    keys = [manifest_key(manifest.number), manifest.segments("modules")[0].key("levels")]
    store.delete(keys[0])
    store.write(keys[1], bytes(len(store.read(keys[1]))))
    assert repair_lake(Store(str(store))) == Repairs(restored=keys)
    assert level_counts(store) == {"a": 1}


def test_sql_cannot_write_under_the_prefix(store, tmp_path):
    lake = lorelake.open(str(store))
    with pytest.raises(lorelake.LakeError, match="inside the lake"):
        lake.sql(f"copy levels to '{store}/data/a.csv'")
    lake.sql("copy levels to ?", [str(tmp_path / "a.csv")])
    assert (tmp_path / "a.csv").exists()


@pytest.mark.parametrize("folder", ["it's [1]", "level=7", "Höhle 洞窟", "50% a+b #1?"])
def test_a_lake_can_have_any_prefix(s3_lake, folder):
    store = Store(f"{s3_lake}/{folder}")
    for count in (1, 2):
        commit_levels(store, "a", count)
    assert rows(str(store), "select level from levels order by all") == [(0,), (1,)]


def test_spellings_of_an_address_are_one_lake(s3_lake, monkeypatch):
    monkeypatch.setenv("LORELAKE_LAKE", s3_lake)
    stores = [Store(), Store(f"{s3_lake}/"), Store(Path(s3_lake)), pickle.loads(pickle.dumps(Store(s3_lake)))]
    assert {(str(store), store.root) for store in stores} == {(s3_lake, Store(s3_lake).root)}


@pytest.mark.parametrize(
    ("address", "variables", "cause"),
    [
        (f"s3://{BUCKET}/nothing", {}, "There is no lake"),
        ("s3://no-such-bucket/lake", {}, "There is no bucket no-such-bucket"),
        ("s3://", {}, "s3://BUCKET/PREFIX"),
        ("s3://a bucket/lake", {}, "s3://BUCKET/PREFIX"),
        (f"s3://{BUCKET}/a/../b", {}, "s3://BUCKET/PREFIX"),
        ("gs://bucket/lake", {}, "Give a folder"),
        (f"s3://{BUCKET}/lake", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "Set AWS_ACCESS_KEY_ID"),
        (f"s3://{BUCKET}/lake", {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, "Set AWS_ACCESS_KEY_ID"),
        (f"s3://{BUCKET}/lake", {"AWS_PROFILE": "absent"}, "absent"),
        (f"s3://{BUCKET}/lake", {"AWS_ENDPOINT_URL": HOST}, "http://HOST:PORT"),
    ],
)
def test_a_mistake_gets_its_cause_and_remedy(s3_lake, monkeypatch, address, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(lorelake.LakeError, match=cause):
        lorelake.open(address)


def test_a_server_that_is_down_is_named(s3_lake, monkeypatch):
    with socket.socket() as closed:
        closed.bind((HOST, 0))  # ours, and not listening
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{HOST}:{closed.getsockname()[1]}")
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
        with pytest.raises(lorelake.LakeError, match=f"Could not connect.*{HOST}.*Check the network"):
            lorelake.open(s3_lake)
