"""The file's name beside the print, in the reader and in a lake."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake.survey import survey
from lorelake_core.books.lore.file_names import title_from_file_name
from lorelake_core.books.lore.naming import final_title
from lorelake_core.books.lore.titles import read_title
from support.corrections import correct
from support.lakes import contents, refresh, rows, write_book
from support.pdfs import heading

PROSE = "The bell of the drowned abbey has begun to ring again, and nobody who went to look has come back."


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("tomb-of-ash.pdf", "Tomb of Ash"),
        ("0412-TombOfAsh_v2_(web).PDF", "Tomb of Ash"),
        ("TOMB_OF_ASH_II_printer_friendly.pdf", "Tomb of Ash II"),
        ("B7 - The Witch-Queen's Tomb v1.3 [2021].pdf", "The Witch-Queen's Tomb"),
        ("Tomb%20of%20Ash.docx.pdf", "Tomb of Ash"),
        ("Tomb of Ash - Copy (2).pdf", "Tomb of Ash"),
        ("the_13th_bell_2020-04-01.pdf", "The 13th Bell"),
        ("land-of-the-free-web.pdf", "Land of the Free"),
        ("ÉtéNoir.pdf", "Été Noir"),
        ("la-cripta-del-rey.pdf", "La Cripta del Rey"),
        ("Склеп_пепла.pdf", "Склеп Пепла"),
        ("灰の墓.pdf", "灰の墓"),
        *((name, "") for name in ("download (3).pdf", "17.pdf", "scan0001.pdf", "IMG_2034.pdf", "K7.pdf", ".pdf")),
        ("3f9ac0de-77b1-4c2e-face-0b6e5d1c2a77.pdf", ""),
    ],
)
def test_a_file_name_is_made_presentable(name, title):
    assert title_from_file_name(name) == title


@pytest.mark.parametrize("printed", ["Module K7", "START HERE", "by Ann Other", "Introduction"])
def test_the_name_serves_where_the_print_gives_no_title(book, printed):
    document = book([heading(printed, 22), PROSE, PROSE])
    assert (read_title(document), read_title(document, "sunken_bell.pdf")) == ("", "Sunken Bell")


@pytest.mark.parametrize("name", ["download (3).pdf", "friday session.pdf", "bell.pdf", "sunken-bell.pdf"])
def test_a_sound_printed_title_beats_the_name(book, name):
    assert read_title(book([heading("The Sunken Bell", 22), PROSE, PROSE]), name) == "The Sunken Bell"


def test_the_name_picks_among_headings(book):
    document = book([heading("Short Delves", 30), heading("The Sunken Bell", 20), PROSE, PROSE])
    assert read_title(document, "sunken-bell.pdf") == "The Sunken Bell"


def test_the_name_completes_a_title_set_in_two_sizes(book):
    document = book([heading("Beneath", 16), heading("Harrow Hill", 30), PROSE, PROSE])
    assert read_title(document, "beneath-harrow-hill.pdf") == "Beneath Harrow Hill"


def test_the_name_is_spelt_as_the_book_spells_it(book):
    assert read_title(book([f"{PROSE} It hangs in Zoë's Belfry."]), "zoes-belfry.pdf") == "Zoë's Belfry"


def test_a_models_title_stands_if_it_gave_one(book):
    titles = [final_title(book([PROSE]), "sunken-bell.pdf", "claude", title) for title in ("The Abbey", "")]
    assert titles == ["The Abbey", "Sunken Bell"]


def names(lake):
    return rows(lake, "select title, name, dungeon_id from modules join dungeons using (source_id)")


def test_renaming_a_file_retitles_it_and_keeps_its_ids(library, lake, tmp_path):
    book = write_book(library / "sunken_bell.pdf", title="Module K7")
    refresh(lake, library)
    [(title, name, dungeon_id)] = names(lake)
    assert title == name == "Sunken Bell"

    shutil.copy(book, library / "twin.pdf")
    book = book.rename(library / "Harrow Hill.pdf")
    assert not {"pages", "layout_answers"} & refresh(lake).read.keys()
    assert names(lake) == [("Harrow Hill", "Harrow Hill", dungeon_id)]
    refresh(tmp_path / "fresh", library)
    assert contents(lake) == contents(tmp_path / "fresh")

    printed = json.loads(CliRunner().invoke(app, ["survey", str(book), "--format", "json"]).stdout)
    for index in (printed, survey(book).model_dump()):
        assert [(index["title"], site["name"], site["id"]) for site in index["dungeons"]] == names(lake)


def test_a_site_follows_a_corrected_title_until_it_is_renamed(library, lake):
    write_book(library / "keep.pdf", title="The Sunken Keep")
    refresh(lake, library)
    correct(lake, "set", "keep.pdf", "title", "Harrow Hill")
    assert names(lake) == [("Harrow Hill", "Harrow Hill", "the-sunken-keep")]
    correct(lake, "rename-dungeon", "keep.pdf", "the-sunken-keep", "--name", "The Sunken Keep")
    assert names(lake) == [("Harrow Hill", "The Sunken Keep", "the-sunken-keep")]
