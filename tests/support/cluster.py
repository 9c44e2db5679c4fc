"""A real Dask scheduler and its workers, with every port on 127.0.0.1."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from typing import NamedTuple

from support.faults import wait_until

# Without a dashboard, each still opens an HTTP port, by default on every interface.
_LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class RunningCluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def running_cluster(folder, worker_count=2):
    from distributed import Client

    processes = []
    contact = folder / "scheduler.json"

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", contact, *_LOOPBACK_ONLY]
        with (folder / f"{len(processes)}.log").open("wb") as log:
            processes.append(subprocess.Popen(command, stdout=log, stderr=log, cwd=folder))

    def address():
        with suppress(OSError, ValueError):
            return json.loads(contact.read_text())["address"]

    try:
        start("scheduler", "--port", "0")
        for _ in range(worker_count):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        with Client(wait_until(address), set_as_default=False) as client:
            client.wait_for_workers(worker_count, timeout=120)
        yield RunningCluster(address(), processes[0], processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


@contextmanager
def recording_relay(address):
    """Another address for the scheduler, and everything that clients send to it there."""
    sent = []

    def copy(source, target, record):
        with suppress(OSError):
            while data := source.recv(2**16):
                record.append(data)
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
        source.close()

    def accept(server):
        with suppress(OSError):
            while True:
                client = server.accept()[0]
                scheduler = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
                for ends in ((client, scheduler, sent), (scheduler, client, [])):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=accept, args=[server], daemon=True).start()
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}", sent
