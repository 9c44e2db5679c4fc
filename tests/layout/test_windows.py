"""The size of the window never changes what a book is read as."""

import json
from pathlib import Path

import jsonschema
import pytest

from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.survey.prompts import CENSUS_SCHEMA, SURVEY_SCHEMA
from support.books import read_document, read_pages, rooms
from support.pdfs import heading

EXAMPLES = Path(__file__).parents[2] / "examples" / "adventures"
OUTLINES = {
    "the-bell-under-harrow-hill": [("Harrow Abbey", ["1 2 3 4 5 6", "7 8 9 10 11"])],
    "the-salt-stair": [("The Salt Mine", ["1 2 3 4 5 7 8 9"])],
    "trouble-at-wickerford": [
        ("Goblin Quarry", ["1 2 3 4"]),
        ("Reed King's Barrow", ["1 2 3 4"]),
        ("Weir Caves", ["1 2 3"]),
    ],
}


@pytest.mark.parametrize("name", OUTLINES)
def test_the_examples_read_rightly_in_any_window(name):
    document = read_pdf(EXAMPLES / f"{name}.pdf")
    whole = read_document(document)
    assert whole.outline == OUTLINES[name]
    for window_pages in (1, 2, 3):
        cut = read_document(document, window_pages)
        assert (cut.index, cut.entries) == (whole.index, whole.entries)
        for answer in cut.answers:
            jsonschema.validate(answer.answer, SURVEY_SCHEMA if answer.reading == "survey" else CENSUS_SCHEMA)
            assert json.loads(json.dumps(answer.evidence)) == answer.evidence


@pytest.mark.parametrize("window_pages", [1, 2, 5, 50])
def test_two_distant_sites_of_one_name_stay_two_and_each_stays_whole(tmp_path, window_pages):
    def crypt(form):
        return [[heading("The Crypt", 16), *rooms([1, 2, 3], form)], rooms([4, 5, 6], form)]

    between = [[f"The road runs on for {days} days."] for days in ("two", "three", "four")]
    reading = read_pages(tmp_path, *crypt("{}."), *between, *crypt("Room {}:"), window_pages=window_pages)
    assert reading.outline == [("The Crypt", ["1 2 3 4 5 6"])] * 2
    assert [area.source_pages[0] for area in reading.areas] == [1, 1, 1, 2, 2, 2, 6, 6, 6, 7, 7, 7]


def test_a_site_named_in_another_alphabet_stays_whole(tmp_path):
    reading = read_pages(tmp_path, [heading("Склеп", 16), *rooms([1, 2, 3])], rooms([4, 5, 6]), window_pages=1)
    assert reading.outline == [("Склеп", ["1 2 3 4 5 6"])]


def test_a_window_reports_the_areas_that_start_in_it(tmp_path):
    reading = read_pages(tmp_path, [heading("The Crypt", 16), *rooms([1, 2, 3])], rooms([4, 5]), window_pages=1)
    levels = [answer.answer["dungeons"][0]["levels"][0] for answer in reading.answers if answer.reading == "survey"]
    assert [[area["key"] for area in level["areas"]] for level in levels] == [["1", "2", "3"], ["4", "5"]]
