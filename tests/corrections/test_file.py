"""corrections.toml as people edit it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelake_core.corrections.file import NEW_FILE, parse_entries, with_added, without
from lorelake_core.corrections.model import Correction
from lorelake_core.errors import InputError
from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store
from support.corrections import column, correct
from support.engine import run_steps

BY_HAND = '''\
# My notes
[[correction]]  # the title
action = "set"
file = "KEEP.pdf"
title = "Château #1"  # as on the cover
reason = """
[[correction]]
# no comment"""

# About the larder
[[correction]]
action = "drop-area"
file = "keep.pdf"
area = { key = 6, page = 2 }
reason = 'A cupboard'
'''


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")])
def test_comments_survive_adding_and_undoing_however_it_was_saved(lake, encoding, newline):
    path = lake / "corrections.toml"
    path.write_text(BY_HAND, encoding=encoding, newline=newline)
    correct(lake, "drop-area", "keep.pdf", "5")
    assert path.read_bytes().startswith(BY_HAND.replace("\n", newline).encode())
    assert "Château #1" in column(lake, "modules", "title")
    correct(lake, "undo", *column(lake, "corrections", "correction_id"))
    assert path.read_text() == "# My notes\n# the title\n# as on the cover\n\n# About the larder\n"


def test_one_line_in_another_encoding_garbles_no_other(lake):
    path = lake / "corrections.toml"
    path.write_bytes(BY_HAND.encode() + "# geprüft\n".encode("cp1252"))
    correct(lake, "drop-area", "keep.pdf", "5")
    assert path.read_text(encoding="utf-8").startswith(BY_HAND + "# geprüft\n")
    assert "Château #1" in column(lake, "modules", "title")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("'A cupboard'", "“A cupboard”", "line 15: this is not valid TOML"),
        ('"drop-area"', '"drop-aera"', "line 12: .*Did you mean `drop-area`"),
        ("area = {", "aera = {", "line 14: drop-area takes no `aera`"),
        ("page = 2", "page = 0", "line 14: `area.page` cannot be 0"),
        ("page = 2", "page = true", "line 14: `area.page`"),
        ("key = 6", "key = 1.10", "line 14: `area.key` must be text"),
        ("reason = 'A cupboard'", "", "line 11: `reason` is missing"),
        ('file = "keep.pdf"', "", "line 11: drop-area needs `file` or `fingerprint`"),
        ("larder\n[[correction]]", "larder\n[[corrections]]", "line 11: `corrections` is out of place"),
        ("# My notes", "version = 2", "line 1: .*upgrade lorelake"),
    ],
)
def test_a_fault_names_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_entries(BY_HAND.replace(old, new))


def test_a_version_in_quotes_is_still_that_version():
    assert len(parse_entries(BY_HAND.replace("# My notes", 'version = "1"'))) == 2


def test_a_broken_file_stops_everything_and_changes_nothing(lake):
    correct(lake, "drop-area", "keep.pdf", "6")
    path = lake / "corrections.toml"
    path.write_text(broken := path.read_text() + "name =\n")
    manifest = read_latest(Store(lake))
    for arguments in (["undo"], ["apply"], ["drop-area", "keep.pdf", "5"], None):
        with pytest.raises(InputError, match=r"corrections\.toml, line 10"):
            correct(lake, *arguments) if arguments else run_steps(lake)
    assert (read_latest(Store(lake)), path.read_text()) == (manifest, broken)


def test_a_new_reason_redoes_nothing(lake):
    correct(lake, "drop-area", "keep.pdf", "6", reason="First thought")
    path = lake / "corrections.toml"
    path.write_text(path.read_text().replace("First", "Second"))
    assert not run_steps(lake).read
    assert column(lake, "corrections", "reason", "status") == [("Second thought", "applied")]


@given(st.text(st.sampled_from("\"'\\#\n\r\t\x00\x1b\x7f[]=é\u2028e") | st.characters(codec="utf-8")))
def test_any_text_stays_text(text):
    correction = Correction(action="set", file="a.pdf", title=text, hooks=(text,), reason="Why")
    written = with_added(with_added(NEW_FILE, correction), correction)
    first, second = parse_entries(written)
    assert first.correction == second.correction == correction
    assert first.correction_id != second.correction_id
    assert without(written, [second]) == with_added(NEW_FILE, correction)
