import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from lorelake_assets.launch.servers import HOST, serve
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.lakes import command

pytestmark = pytest.mark.slow

STATE = """{
  runsOrError(filter: {tags: [{key: ".dagster/repository", value: "__repository__@lorelake"}]}) {
    ... on Runs { results { jobName status } }
  }
  repositoriesOrError { ... on RepositoryConnection { nodes { schedules { cronSchedule scheduleState { status } } } } }
  instance { daemonHealth { allDaemonStatuses { daemonType healthy } } }
}"""


def free_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


def ask(address):
    request = Request(f"{address}/graphql", json.dumps({"query": STATE}).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
        return json.load(reply)["data"]


def wait_until(is_done):
    deadline = time.monotonic() + 120
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.3)


def survivors(family):
    return [each for each in family if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


@pytest.fixture
def served(example_lake, lake):
    shutil.copytree(example_lake, lake)
    port = free_port()
    arguments = ["ui", "--lake", lake, "--port", str(port), "--schedule", "30 4 1 1 *"]
    with psutil.Popen([sys.executable, "-m", "lorelake", *arguments], stdout=subprocess.PIPE, text=True) as ui:
        yield ui, port
        if ui.poll() is None:
            ui.terminate()


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_the_ui_shows_runs_listens_locally_and_stops_on_sigterm(served, lake):
    ui, port = served
    address = ui.stdout.readline().strip()
    assert address == f"http://127.0.0.1:{port}"
    state = ask(address)
    assert {"jobName": "lorelake_refresh", "status": "SUCCESS"} in state["runsOrError"]["results"]
    [location] = state["repositoriesOrError"]["nodes"]
    assert location["schedules"] == [{"cronSchedule": "30 4 1 1 *", "scheduleState": {"status": "RUNNING"}}]
    scheduler = {"daemonType": "SCHEDULER", "healthy": True}
    wait_until(lambda: scheduler in ask(address)["instance"]["daemonHealth"]["allDaemonStatuses"])

    family = ui.children(recursive=True)
    listening = {each.laddr for member in family for each in member.net_connections() if each.status == "LISTEN"}
    assert listening == {(HOST, port)}
    assert all(member.environ()["DAGSTER_DISABLE_TELEMETRY"] for member in family)
    second = command("ui", "--lake", lake, "--port", free_port())
    assert second.returncode == 1 and "already running" in second.stderr

    ui.terminate()
    assert ui.wait(90) == 0
    assert survivors(family) == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_ctrl_c_stops_it_even_while_it_is_starting(served):
    ui, _ = served
    wait_until(lambda: len(ui.children(recursive=True)) > 1)
    family = ui.children(recursive=True)
    ui.send_signal(signal.SIGINT)
    assert ui.wait(90) == 0
    assert survivors(family) == []


def test_mistakes_are_named_before_anything_starts(lake):
    done = command("ui", "--lake", lake)
    assert done.returncode == 1 and "There is no lake" in done.stderr
    with pytest.raises(InputError, match="Give a cron line"):
        serve(Store(lake), free_port(), "at night", print)
    with socket.create_server((HOST, 0)) as taken, pytest.raises(InputError, match="Choose another with --port"):
        serve(Store(lake), taken.getsockname()[1], "0 3 * * *", print)
