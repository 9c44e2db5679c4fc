"""Dagster's web server and daemon for one lake."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import dagster as dg
import psutil
from filelock import FileLock, Timeout

from lorelake_assets.defs.automation import SCHEDULE_VARIABLE
from lorelake_assets.launch.history import dagster_home, open_instance, tidy_history
from lorelake_core.errors import InputError
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import LAKE_VARIABLE, Store

HOST = "127.0.0.1"
LOG_FILE = "dagster/ui.log"
TIDY_EVERY_SECONDS = 600
SECONDS_TO_STOP = 20

_WORKSPACE_FILE = "dagster/workspace.yaml"
_WORKSPACE = b"""\
load_from:
  - python_module: {module_name: lorelake_assets.definitions, attribute: defs, location_name: lorelake}
"""
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def serve(store: Store, port: int, cron: str, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or a request to terminate, then end every process that was started."""
    _check_cron(cron)
    with _stop_requests() as stop, open_instance(store) as instance, _only_server(store):
        _check_port(port)
        tidy_history(store, instance)
        with _ProcessTree(_start(store, port, cron)) as tree:

            def keeps_running(seconds: float) -> bool:
                is_stopped = stop.wait(seconds)
                if not is_stopped and not tree.is_alive():
                    raise LakeError(f"Dagster stopped by itself. {store.local.path(LOG_FILE)} says why.")
                return not is_stopped

            while not _is_listening(port):
                if not keeps_running(0.25):
                    return
            on_ready(f"http://{HOST}:{port}")
            tidied_at = time.monotonic()
            while keeps_running(1):
                if time.monotonic() - tidied_at > TIDY_EVERY_SECONDS:
                    tidy_history(store, instance)
                    tidied_at = time.monotonic()


class _ProcessTree:
    """A process and its descendants. Dagster lets runs and code servers outlive the process that started them."""

    def __init__(self, root: "subprocess.Popen[bytes]") -> None:
        self._root = root
        self._members = {psutil.Process(root.pid)}

    def __enter__(self) -> "_ProcessTree":
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_alive():
            # Without a console, Windows cannot send this, and Python 3.11 reports that as a SystemError.
            with suppress(OSError, SystemError):
                self._root.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
                self._wait_until(lambda: self._root.poll() is not None)
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for member in self._members:
                with suppress(psutil.Error):
                    end(member)
            self._wait_until(lambda: not self._members)

    def is_alive(self) -> bool:
        """Whether the root process is running. Also notes its new descendants, while they can be traced to it."""
        living = set(filter(_is_running, self._members))
        for member in list(living):
            with suppress(psutil.Error):
                if member.parent() not in living:
                    living.update(member.children(recursive=True))
        self._members = living
        return self._root.poll() is None

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + SECONDS_TO_STOP
        while not is_done() and time.monotonic() < deadline:
            time.sleep(0.1)
            self.is_alive()


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _start(store: Store, port: int, cron: str) -> "subprocess.Popen[bytes]":
    home = dagster_home(store)
    store.local.write(_WORKSPACE_FILE, _WORKSPACE)
    variables = {
        "DAGSTER_HOME": str(home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        LAKE_VARIABLE: str(store),
        SCHEDULE_VARIABLE: cron,
    }
    options = ["--host", HOST, "--port", str(port), "--log-level", "warning", "--code-server-log-level", "warning"]
    with store.local.path(LOG_FILE).open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "dagster", "dev", *options],
            cwd=home,  # Dagster imports from its working folder, so a user's scripts must not be there
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # Ctrl-C comes to this process alone, which stops the rest in order.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    stop = threading.Event()
    # `nohup` has asked that a closed terminal be ignored.
    numbers = [each for each in _STOP_SIGNALS if each.name != "SIGHUP" or signal.getsignal(each) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _only_server(store: Store) -> Iterator[None]:
    """Refuse a second server for the lake, since two daemons would each start every scheduled run."""
    lock = FileLock(store.local.path("locks/ui.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise LakeError(f"`lorelake ui` is already running for {store}. Use that one, or stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def _check_cron(cron: str) -> None:
    try:
        dg.ScheduleDefinition(name="trial", job_name="trial", cron_schedule=cron)
    except dg.DagsterInvalidDefinitionError as error:
        raise InputError(f"--schedule cannot be {cron!r}. Give a cron line, such as '30 4 * * *'.") from error


def _check_port(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise InputError(f"Port {port} is taken, or not allowed. Choose another with --port.") from error


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
