import os
import sys

import pytest

from support.faults import have_ended, wait_until, write_endless_book
from support.lakes import refresh, rows, statuses, write_book
from support.pdfs import Sheet, write_scan

# It reads a page in half a second, but never ends on one that is wider than it is high.
SLOW_TESSERACT = """#!{python}
import os, pathlib, sys, time
if sys.argv[1] in ("--list-langs", "--version"):
    print("Languages:\\neng")
else:
    width, height = map(int, sys.stdin.buffer.read().split(maxsplit=3)[1:3])
    if width > height:
        pathlib.Path(__file__).with_name("hung").write_text(str(os.getpid()))
    time.sleep(600 if width > height else 0.5)
    print("5\\t1\\t1\\t1\\t1\\t1\\t300\\t300\\t200\\t40\\t95\\tCrypt")
"""


@pytest.mark.slow
def test_a_book_that_never_ends_fails_alone_and_is_tried_again_only_when_asked(library, lake):
    write_book(library / "keep.pdf")
    write_endless_book(library / "endless.pdf")
    limits = {"workers": 2, "max_seconds_per_file": 3}
    refresh(lake, library, **limits)
    assert statuses(lake) == {"keep.pdf": "ok", "endless.pdf": "failed"}
    assert "more than 3 s" in rows(lake, "select max(error) from sources")[0][0]
    assert not refresh(lake, **limits).read
    assert refresh(lake, retry=True, **limits).read == {"pages": 1}


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")
@pytest.mark.slow
def test_a_long_scan_outlasts_the_limit_but_a_hung_ocr_program_does_not(library, lake, tmp_path, monkeypatch):
    program = tmp_path / "tesseract"
    program.write_text(SLOW_TESSERACT.format(python=sys.executable))
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    write_scan(library / "long.pdf", [["Crypt" + "s" * count] for count in range(12)], dpi=50)
    write_scan(library / "wide.pdf", [Sheet(columns=[["Crypt"]], width=792, height=612)], dpi=50)
    refresh(lake, library, workers=2, max_seconds_per_file=5)
    assert statuses(lake) == {"long.pdf": "empty", "wide.pdf": "failed"}
    assert rows(lake, "select count(*) from pages where text_origin = 'ocr'") == [(12,)]
    wait_until(lambda: have_ended([int((tmp_path / "hung").read_text())]), seconds=20)
