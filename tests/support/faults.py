"""Work that goes wrong, in a module that a worker process can import, and ways to watch processes."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pymupdf

from lorelake_core.workers.heartbeat import beat
from lorelake_core.workers.jobs import Limits

LIMITS = Limits(seconds=600, memory_mb=4096)
_HOG = "import time; held = b'x' * 600 * 2**20; time.sleep(600)"


class Act(NamedTuple):
    source_id: str
    path: str
    folder: Path | None


def jobs_that(*acts, folder=None, path=__file__):
    """A job for `act` for each of these. Its source id is the act and its place, such as `crash-2`."""
    return [Act(f"{name}-{place}", str(path), folder) for place, name in enumerate(acts)]


def act(job):
    """Does what the source id says, and leaves a file in the job's folder for each process that tried it."""
    name = job.source_id.partition("-")[0]
    if job.folder:
        (job.folder / f"{job.source_id}.{os.getpid()}").touch()
    if name == "crash" or (name == "stumble" and tries(job.folder, job.source_id) == 1):
        os._exit(1)
    elif name == "raise":
        raise ZeroDivisionError("a bug")
    elif name == "hang":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        (job.folder / f"child.{child.pid}").touch()
        re.match(r"(a+)+$", "a" * 60 + "b")  # like a C library, this lets no other thread run
    elif name == "hog":
        exec(_HOG)
    elif name == "delegate":
        subprocess.run([sys.executable, "-c", _HOG])
    elif name == "plod":
        for _ in range(8):
            time.sleep(0.3)
            beat()
    elif name == "print":
        os.write(1, b"a library's own message\n")
    return os.getpid()


def tries(folder, source_id):
    return len(list(folder.glob(f"{source_id}.*")))


def noted_pids(folder):
    return [int(path.suffix[1:]) for path in folder.iterdir()]


def write_endless_book(path):
    """A few kilobytes in which each of 12 forms draws the next one 10 times."""
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((72, 72), "Down and down")
        resources, content = "<<>>", b"q Q"
        for _ in range(12):
            form = pdf.get_new_xref()
            pdf.update_object(form, f"<</Subtype/Form/BBox[0 0 9 9]/Resources{resources}>>")
            pdf.update_stream(form, content)
            resources, content = f"<</XObject<</Next {form} 0 R>>>>", b"/Next Do " * 10
        pdf.xref_set_key(page.xref, "Resources", resources)
        pdf.update_stream(page.get_contents()[0], content)
        path.write_bytes(pdf.tobytes())
    return path


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return outcome


def have_ended(pids):
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def descendants(process):
    with suppress(psutil.NoSuchProcess):
        return [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    return []


def start_run(*arguments, **environment):
    return start_command("run", *arguments, **environment)


def start_command(*arguments, **environment):
    """`lorelake` in a process group of its own, as a shell starts it."""
    return subprocess.Popen(
        [sys.executable, "-m", "lorelake", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, **environment},
        start_new_session=True,
    )


def press_ctrl_c(run):
    with suppress(ProcessLookupError):
        os.killpg(run.pid, signal.SIGINT)
