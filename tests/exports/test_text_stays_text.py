"""Every command, given names and words that are control codes, formulas and paths."""

import csv
import io
import json
import re
import sys
from contextlib import suppress

import pytest

from lorelake._cli import main
from support.awkward import ODD_CLASS, ODD_STEM

CONTROL_CODE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
BOOK, MAP = f"{{library}}/{ODD_STEM}.pdf", f"{{library}}/maps/{ODD_STEM}.png"
PRINTING_ROWS = {
    "sql": ["sql", """select name as "=name", path, 'a;=1' || chr(9) || '=2' as halves from sources"""],
    "disputes": ["audit", "disputes"],
    "failures": ["audit", "failures"],
    "search": ["search", "goblins"],
    "show": ["show", "tomb"],
    "count": ["count", ODD_STEM, "--target", ODD_CLASS],
    "survey": ["survey", BOOK, "--explain"],
    "estimate": ["estimate", "--workers", "1"],
}
WRITING = {
    **{kind: ["export", "--to", kind] for kind in ("markdown", "csv", "foundry", "vtt", "osr-forge", "extracted")},
    "extract": ["extract", MAP],
    "report": ["report", "--workers", "1", "--only", ODD_STEM],
}
FAILING = {
    "show": ["show", "cellar", "--book", ODD_STEM],
    "count": ["count", ODD_STEM, "--target", "none"],
    "survey": ["survey", f"{ODD_STEM}.pdf"],
    "extract": ["extract", BOOK, "--out", "out"],
    "catalog": ["catalog", BOOK],
    "forget": ["forget", ODD_STEM],
    "run": ["run", ODD_STEM],
    "export": ["export", "--to", "csv", "--only", f"no {ODD_STEM} such", "--out", "out"],
}


@pytest.fixture
def call(awkward, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("LORELAKE_LAKE", str(awkward.lake))
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["lorelake", *(part.format(library=awkward.library) for part in arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        assert not CONTROL_CODE.search(out + err)
        assert "\nFORGED" not in err
        return stop.value.code, out, err

    return call


@pytest.mark.parametrize("arguments", PRINTING_ROWS.values(), ids=PRINTING_ROWS)
def test_rows_are_text_in_every_format(call, arguments):
    results = [call(*arguments, "--format", row_format) for row_format in ("table", "csv", "json")]
    [table, sheet, document] = [out for _, out, _ in results]

    assert [code for code, _, _ in results] == [0, 0, 0]
    assert table and json.loads(document)
    for cell in (cell for row in csv.reader(io.StringIO(sheet)) for cell in row):
        with suppress(ValueError):
            cell = str(abs(float(cell)))
        assert not cell.startswith(tuple("=+-@"))
    # Spreadsheets also split at these, outside quotes.
    assert not re.search("[;\t]", re.sub('"[^"]*"', "", sheet))


def test_json_still_holds_the_exact_name(call):
    _, out, _ = call("sql", "select name from sources", "--format", "json")

    assert {"name": f"{ODD_STEM}.pdf"} in json.loads(out)


@pytest.mark.parametrize("arguments", WRITING.values(), ids=WRITING)
def test_files_have_legal_names_inside_the_output_folder(call, tmp_path, arguments):
    code, out, _ = call(*arguments, "--out", "one/two/out")
    files = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]

    assert code == 0 and "out" in out
    assert {path.parts[:3] for path in files} == {("one", "two", "out")}
    for part in (part for path in files for part in path.parts):
        assert not CONTROL_CODE.search(part) and not re.search(r'[<>:"\\|?*\n]|[. ]$', part)


@pytest.mark.parametrize("arguments", FAILING.values(), ids=FAILING)
def test_an_error_is_one_line_of_text(call, arguments):
    code, _, err = call(*arguments)

    assert code == 2 and err.startswith("error: ") and err.count("\n") == 1
