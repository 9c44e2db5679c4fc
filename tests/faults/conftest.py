import shutil
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from support.lakes import EXAMPLES, command, contents, published_contents, refresh, write_book, write_map


class Undisturbed(NamedTuple):
    library: Path
    earlier_lake: Path  # from before books were added, edited and deleted
    lake: Path
    seconds: float
    contents: dict


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """A library, and the tables that one quiet run makes of it. Tests only read these."""
    folder = tmp_path_factory.mktemp("undisturbed")
    library = shutil.copytree(EXAMPLES / "adventures", folder / "library")
    for number in range(20):
        write_book(library / f"{number}.pdf", title=f"Tower {number}", keys=(1, 2, 3, 5, 6))
    write_map(library / "town.png")
    refresh(folder / "earlier", library)
    for number in range(5):
        (library / f"{number}.pdf").unlink()
    for number in range(15, 40):
        write_book(library / f"{number}.pdf", title=f"Cavern {number}")
    write_map(library / "village.png", size=(120, 100))
    (library / "empty.pdf").write_bytes(b"not a book")
    lake, started_at = folder / "lake", time.monotonic()
    done = command("run", library, "--lake", lake, "--workers", 2)
    assert done.returncode == 0, done.stderr
    return Undisturbed(library, folder / "earlier", lake, time.monotonic() - started_at, contents(lake))


@pytest.fixture
def finish(undisturbed):
    """Runs the command on a lake that a fault left, requires the undisturbed tables, and returns what it said."""

    def finish(lake, expected=undisturbed.contents):
        arguments = ["run", str(undisturbed.library), "--lake", str(lake), "--workers", "1"]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        assert contents(lake) == published_contents(lake) == expected
        return done.output

    return finish
