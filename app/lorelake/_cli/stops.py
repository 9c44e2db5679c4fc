"""What a command says when Ctrl-C or a full disk stops it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lorelake._cli.output import say
from lorelake_core.workers.stops import is_full_disk, is_interrupt
from lorelake_warehouse.errors import LakeError

INTERRUPTED = 130  # as shells report it


@contextmanager
def plain_stops() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if is_interrupt(error):
            say("Stopped. A lake keeps the work that was done, and the next run carries on from there.")
            sys.exit(INTERRUPTED)
        if isinstance(error, Exception) and is_full_disk(error):
            raise LakeError("The disk is full. Free some space, and run the command again to carry on.") from error
        raise
