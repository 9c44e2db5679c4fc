import codecs
import csv

import pytest

from lorelake._exports import csv as csv_export
from lorelake._exports import export
from lorelake._exports.csv import spreadsheet_cell
from lorelake_warehouse.store import Store
from lorelake_warehouse.tables import TABLES
from support.awkward import MARKUP, ODD_CLASS
from support.engine import table

CONVERTED = [
    *(
        "1.10",
        "007",
        "1-2",
        "1E5",
        "1e-5",
        "3/1/2",
        "may/1/2",
        "MAR1",
        "Dec 25",
        "(1)",
        "1:30",
        "4 a",
        "4pm",
        "4-pm",
        "50%",
    ),
    *("$5", "1,000", " 7", "TRUE", "#N/A", "2026-01-02T03:04", "1234567890123456", "12e4567890123456", "١٢"),
]
FORMULAS = ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "＝1", "'Tis"]
PLAIN = ["1", "120", "4a", "H12", "E1", "crypt/1/2", "May", "9be63d7c118eb9d6", "#a04020", "2 goblins", ""]


def sheet(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.fixture(scope="module")
def sheets(awkward, tmp_path_factory):
    out = tmp_path_factory.mktemp("sheets")
    export(Store(awkward.lake), "csv", out)
    return out


@pytest.mark.parametrize(("texts", "prefix"), [(CONVERTED, "'"), (FORMULAS, "'"), (PLAIN, "")])
def test_only_text_that_a_spreadsheet_would_change_gets_an_apostrophe(texts, prefix):
    assert list(map(spreadsheet_cell, texts)) == [prefix + text for text in texts]


def test_numbers_stay_numbers_and_lists_stay_readable():
    values = [-3, -1.5, 2**60, True, None, [3], [3, 4], [-3, 4], ["=a", "b\nc"], [[1.5, 2]], []]
    cells = ["-3", "-1.5", f"'{2**60}", "true", "", "3", "3; 4", "'-3; 4", "'=a\nb c", "[[1.5, 2]]", ""]

    assert list(map(spreadsheet_cell, values)) == cells


def test_every_sheet_has_its_tables_rows_and_no_formula(awkward, sheets):
    paths = list(sheets.glob("*.csv"))

    assert {"sources", "areas", "area_monsters", "instances", "disputes"} < {path.stem for path in paths}
    for path in paths:
        rows = sheet(path)
        texts = [column.name for column in TABLES[path.stem].columns if column.type.startswith("varchar")]
        assert path.read_bytes().startswith(codecs.BOM_UTF8)
        assert len(rows) == len(table(awkward.lake, path.stem))
        assert not [row for row in rows for name in texts if row[name].startswith(tuple("=+-@"))]
    assert f"'{ODD_CLASS}" in {row["class_name"] for row in sheet(sheets / "instances.csv")}


def test_areas_are_in_reading_order_with_their_books_name(sheets):
    rows = sheet(sheets / "areas.csv")[5:]

    assert [(row["source_name"], row["key"]) for row in rows] == [
        (name, key) for name in ("twin.pdf", "Twin.pdf") for key in "12345"
    ]
    assert MARKUP in rows[0]["text"]


def test_a_map_alone_with_decimal_commas(awkward, tmp_path):
    exported = export(Store(awkward.lake), "csv", tmp_path, only=["hamlet"], decimal_comma=True)
    [house] = sheet(tmp_path / "instances.csv", ";")

    assert exported.counts == {"book": 0, "map": 1}
    assert (house["source_name"], house["x_px"]) == ("hamlet.png", "9,5")
    assert not (tmp_path / "areas.csv").exists()


def test_what_a_sheet_or_a_cell_cannot_hold_goes_on_in_other_files(awkward, sheets, tmp_path, monkeypatch):
    monkeypatch.setattr(csv_export, "MAX_ROWS", 5)
    monkeypatch.setattr(csv_export, "MAX_CELL_UNITS", 250)
    export(Store(awkward.lake), "csv", tmp_path)
    parts = [sheet(tmp_path / f"{name}.csv") for name in ("areas", "areas-2", "areas-3")]
    whole, cut = sheet(sheets / "areas.csv"), parts[1][0]["text"]

    assert [row["area_id"] for part in parts for row in part] == [row["area_id"] for row in whole]
    assert not (tmp_path / "areas-4.csv").exists()
    assert len(cut) == 250 and cut.endswith("… [whole in long-cells/areas-2-2-text.txt]")
    assert (tmp_path / "long-cells" / "areas-2-2-text.txt").read_text("utf-8") == whole[5]["text"]
