"""What a worker process does: it takes groups of jobs from its standard input, and answers on its standard output."""

import os
import pickle
import sys
import time
from functools import partial
from typing import IO

from lorelake_assets.incremental.jobs import perform
from lorelake_core.workers import heartbeat

WORKING = "working"
GROUP_ENDED = "group ended"
# A group that proves slow is cut short, so that other workers can share the rest of it.
MAX_GROUP_SECONDS = 1.0


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # or whatever a library printed would pass for an answer
    heartbeat.listen(partial(send, answers, WORKING))
    try:
        while True:
            _do_group(sys.stdin.buffer, answers)
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        os._exit(0)  # the run is gone


def _do_group(requests: IO[bytes], answers: IO[bytes]) -> None:
    compute, jobs = pickle.load(requests)
    send(answers, WORKING)
    deadline = time.monotonic() + MAX_GROUP_SECONDS
    for job in jobs:
        send(answers, perform(compute, job))
        if time.monotonic() > deadline:
            break
    send(answers, GROUP_ENDED)
