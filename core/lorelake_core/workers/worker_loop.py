"""A worker process's main loop: it reads groups of jobs from standard input, and answers on standard output."""

import os
import pickle
import sys
import time
from functools import partial
from typing import IO

from lorelake_core.workers import heartbeat
from lorelake_core.workers.collector import importing
from lorelake_core.workers.jobs import perform

# Each message is a pair: one of these, and a job's result or None.
WORKING, RESULT, GROUP_ENDED = "working", "result", "group ended"
# A group that proves slow is cut short, so that other workers can share the rest of it.
MAX_GROUP_SECONDS = 1.0


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # or whatever a library printed would pass for an answer
    heartbeat.listen(partial(send, answers, (WORKING, None)))
    try:
        while True:
            _do_group(sys.stdin.buffer, answers)
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        os._exit(0)  # the run is gone


def _do_group(requests: IO[bytes], answers: IO[bytes]) -> None:
    with importing():  # unpickling a function imports its module
        work, jobs = pickle.load(requests)
    send(answers, (WORKING, None))
    deadline = time.monotonic() + MAX_GROUP_SECONDS
    for job in jobs:
        send(answers, (RESULT, perform(work, job)))
        if time.monotonic() > deadline:
            break
    send(answers, (GROUP_ENDED, None))
