"""One real book, through `show`, the vault and the spreadsheets."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from lorelake._cli import app
from lorelake._exports import export
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.lakes import refresh
from support.pdfs import heading, write_pdf
from support.released import RELEASED
from support.whole_book import write_whole_book


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mill")
    write_whole_book(folder / "library" / "mill.pdf")
    write_whole_book(folder / "library" / "moulin.pdf", "Le Moulin", "gobelins", "Gobelin: CA 15, DV 2, PV 7, ML 8")
    write_pdf(
        folder / "library" / "essay.pdf", [[heading("On Rain", 22), "It falls on the just and on the orc alike."]]
    )
    refresh(folder / "lake", folder / "library")
    return folder / "lake"


@pytest.fixture(scope="module")
def vault(mill):
    export(Store(mill), "markdown", mill.parent / "vault")
    return {
        path.stem if "Books" not in path.parts else "": path.read_text("utf-8") for path in mill.parent.rglob("*.md")
    }


def show(lake, *arguments):
    return CliRunner().invoke(app, ["show", "mill.pdf", *arguments, "--lake", str(lake)], catch_exceptions=False).output


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_show_prints_the_sections_round_the_key_and_each_heading_once(mill):
    text = show(mill)

    assert in_order(text, "The miller drowned", "1. Yard (page 2)", "• A rake", "░ Goblin: AC 14", "│ The wheel stops")
    assert text.count("Wheel Pit") == 1
    assert "miller" not in show(mill, "--key-only")


@pytest.mark.parametrize("key", ["4", "Room 4", "1/4", "cellar"])
def test_show_prints_one_room_with_its_creatures_statistics(mill, key):
    text = show(mill, key)

    assert in_order(text, "4. Cellar", "Goblin ×2", "thick with dust", "░ Goblin: AC 14")
    assert "Wheel Pit" not in text and "miller" not in text


def test_show_lists_the_keys_when_there_is_no_such_room(mill):
    with pytest.raises(InputError, match=r"no area '9'\. Its keys are: 1, 2, 3, 4\."):
        show(mill, "9")


def test_a_book_with_no_key_is_shown_and_exported_whole(mill, vault):
    assert "on the orc alike" in CliRunner().invoke(app, ["show", "on rain", "--lake", str(mill)]).output
    assert "## Text\n\nIt falls on the just" in (mill.parent / "vault" / "Books" / "On Rain.md").read_text("utf-8")


def test_shows_rows_keep_their_columns_and_hold_no_creature_that_is_only_mentioned(mill):
    [yard] = json.loads(show(mill, "1", "--format", "json"))

    assert list(yard) == ["level", "key", "name", "kind", "pages", "monsters", "text"]
    assert "dragon" in yard["text"] and yard["monsters"] == []


def test_a_dungeons_note_holds_the_whole_book(vault):
    text = vault["The Weeping Mill"]

    assert in_order(text, "## Background", "### 1. Yard\n\n*Page 2*\n", "- A rake", "**silver sickle**", "| The wheel")
    assert "#3. Wheel Pit|＃3]]" in text and "#4. Cellar|4]]" in text


def test_a_creature_has_one_note_with_each_books_statistics(vault):
    assert "Gobelin" not in vault
    assert all(
        part in vault["Goblin"] for part in ('aliases: ["Gobelin"]', "AC 14, HD 1", "CA 15, DV 2", "dungeons: 2")
    )


def test_a_lake_from_before_passages_is_shown_and_exported_from_its_entries(tmp_path):
    lake = shutil.copytree(RELEASED / "format-1" / "lake", tmp_path / "lake")
    text = CliRunner().invoke(app, ["show", "Birch.pdf", "5", "--lake", str(lake)]).output
    export(Store(lake), "markdown", tmp_path / "vault")

    assert in_order(text, "5. Crypt", "Monsters: Goblin ×2", "thick with dust") and text.count("Crypt") == 1
    assert "5. Crypt]] ×2" in (tmp_path / "vault" / "Monsters" / "Goblin.md").read_text("utf-8")


def test_the_spreadsheets_have_passages_and_presence(mill, tmp_path):
    export(Store(mill), "csv", tmp_path)

    assert "The miller drowned" in (tmp_path / "passages.csv").read_text("utf-8")
    assert "is_present" in (tmp_path / "area_monsters.csv").read_text("utf-8")
