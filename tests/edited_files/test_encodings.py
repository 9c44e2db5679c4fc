"""Text files that have passed through more than one editor."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelake_core.books.lore.own_creatures import parse_own_creatures
from lorelake_core.maps.scenes.json_files import read_json
from lorelake_core.text.decoding import decode_text

WESTERN = ["Höhle", "„groß“", "« café\xa0»", "geprüft – 5 €", "CAFÉ”é", "plain"]
ANY = [*WESTERN, "洞窟", "Пещера", "Łódź", "Ho\u0308hle"]
PIECES = st.tuples(st.sampled_from(WESTERN), st.just("cp1252")) | st.tuples(st.sampled_from(ANY), st.just("utf-8"))


@given(st.lists(PIECES, min_size=1), st.sampled_from([" ", "\n", "\r\n"]), st.sampled_from([b"", b"\xef\xbb\xbf"]))
def test_each_piece_keeps_its_accents_whatever_the_others_were_saved_in(pieces, gap, mark):
    data = mark + gap.encode().join(text.encode(encoding) for text, encoding in pieces)
    assert decode_text(data) == gap.join(text for text, _ in pieces)


def test_no_stray_byte_is_lost():
    assert len({decode_text(b"a = " + bytes([byte])) for byte in range(0x80, 0x100)} - {"a = \ufffd"}) == 128


def test_joined_files_and_a_cut_one_are_read():
    assert decode_text("ä\n".encode("utf-8-sig") * 2) == "ä\nä\n"
    assert decode_text("Höhle".encode("utf-16")[:-1]).startswith("Höhl")


def test_creatures_and_catalogs_keep_their_accents(tmp_path):
    [creature] = parse_own_creatures('beast = ["Höhlenbär"] '.encode() + "# geprüft".encode("cp1252"))
    assert creature.name == "Höhlenbär"
    (tmp_path / "catalog.json").write_bytes('["Mühle", '.encode() + '"Brücke"]'.encode("cp1252"))
    assert read_json(tmp_path / "catalog.json") == ["Mühle", "Brücke"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_one_encoding_throughout_is_left_alone(encoding):
    assert decode_text("gro\u07d3 caf\u983b".encode(encoding)) == "gro\u07d3 caf\u983b"
