import pytest

from lorelake_assets.library.settings_file import load_settings
from lorelake_core.books.lore.own_creatures import parse_own_creatures
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store
from support.lakes import ROOM_TEXT, refresh, rows
from support.pdfs import heading, write_pdf

OWN = '# Mine.\nundead = ["gräve snark"]\nignore = ["goblins"]\n'
COUNTS = (
    "select area_id, slug, creature_type, count from area_monsters join monsters using (source_id, slug) order by all"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_saved_on_windows_reads_like_a_clean_one(encoding):
    data = OWN.replace("\n", "\r\n").encode(encoding)
    assert parse_own_creatures(data) == (("goblins", "ignore"), ("gräve snark", "undead"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("undead = [“snark”]", "straight quotes"),
        ('undead = "snark"', "a list of names"),
        ('undead = ["snark, boojum"]', "not one name"),
        ('undead = ["snark"]\nbeast = ["Snarks"]', "under both"),
    ],
)
def test_a_faulty_list_is_refused_with_its_file_and_cause(lake, text, cause):
    lake.mkdir()
    (lake / "creatures.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"creatures.toml: .*{cause}"):
        load_settings(Store(lake))


def test_editing_the_list_changes_the_monsters_without_reading_the_book_again(library, lake):
    last = ROOM_TEXT + " Three grave snarks doze by the wall."
    entries = [heading("1. Hall"), ROOM_TEXT, heading("2. Cellar"), ROOM_TEXT, heading("3. Crypt"), last]
    write_pdf(library / "keep.pdf", [[heading("Keep", 22), *entries]])
    refresh(lake, library)
    assert [row[1:] for row in rows(lake, COUNTS)] == [("goblin", "humanoid", 2)] * 3

    (lake / "creatures.toml").write_text(OWN, encoding="utf-8")
    assert refresh(lake).read["pages"] == 0
    assert rows(lake, COUNTS) == [("keep/1/3", "grave-snark", "undead", 3)]


def test_bare_carriage_returns_end_lines():
    assert parse_own_creatures(b'# Mine.\rundead = ["snark"]\r') == (("snark", "undead"),)
