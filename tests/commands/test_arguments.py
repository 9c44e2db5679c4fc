import sys

import pytest

from lorelake._cli import main
from lorelake_core.text.shell import windows_word
from support.engine import run_steps
from support.lakes import rows, write_book, write_map

needs_byte_names = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
LATIN_1 = b"H\xf6hle".decode(errors="surrogateescape")


@pytest.fixture
def call(lake, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("LORELAKE_LAKE", str(lake))
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["lorelake", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capfd.readouterr())

    return call


@needs_byte_names
@pytest.mark.parametrize(
    "arguments",
    [
        ["sql", f"select '{LATIN_1}'"],
        ["search", "crypt", LATIN_1],
        ["search", "--monster", LATIN_1],
        ["show", "keep", LATIN_1],
        ["audit", LATIN_1],
        ["count", "town", "--target", LATIN_1],
        ["run", "--model", LATIN_1],
        ["generate", "--count", "1", "--out", "out", "--task", LATIN_1],
        ["correct", "rename-area", "keep", "1", "--name", LATIN_1, "--reason", "A typo"],
        ["correct", "drop-area", "keep", "1", f"--reason={LATIN_1}"],
        ["correct", "undo", LATIN_1],
        ["run", ".", "--lake", LATIN_1],
    ],
    ids=lambda arguments: ascii(" ".join(arguments)),
)
def test_text_that_is_not_utf8_is_refused_before_anything_is_done(call, tmp_path, arguments):
    code, said = call(*arguments)

    assert code == 2 and said.count("\n") == 1
    assert "H\\xf6hle" in said and "is not UTF-8 text" in said
    assert not list(tmp_path.iterdir())


@needs_byte_names
@pytest.mark.slow
def test_a_file_whose_name_is_not_utf8_can_be_named_to_every_command(call, library, lake, tmp_path):
    book, town = write_book(library / f"{LATIN_1}.pdf"), write_map(library / f"{LATIN_1}.png")
    out = tmp_path / f"out {LATIN_1}"
    run_steps(lake, library)

    for arguments in [
        ["correct", "rename-area", book, "1", "--name", "Porch", "--reason", "A typo"],
        ["correct", "drop-object", town.name, "8,8", "--reason", "A smudge"],
        ["show", "keep", "--book", LATIN_1],
        ["count", town, "--target", "house", "--picture", out / f"{LATIN_1}.png"],
        ["export", "--to", "markdown", "--only", book, "--out", out],
        ["report", "--only", book.name, "--out", out, "--workers", "1"],
        ["survey", book],
        ["estimate", book],
        ["catalog", town, "--out", out / f"{LATIN_1}.json"],
        ["extract", town, "--out", out],
        ["forget", town],
    ]:
        code, said = call(*arguments)
        assert code == 0, (arguments, said)
    assert rows(lake, "select name from areas where key = '1'") == [("Porch",)]
    assert rows(lake, "select name from sources") == [("H\\xf6hle.pdf",)]
    assert (out / "index.html").exists() and (out / "extracted.json").exists()

    assert call("run", "--exclude", f"{LATIN_1}.*", "--workers", "1")[0] == 0
    assert rows(lake, "select name from sources") == []


def test_a_tilde_that_the_shell_left_is_the_home_folder(call, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    write_map(tmp_path / "home" / "town.png")

    assert call("catalog", "~/town.png", "--out=~/draft.json")[0] == 0
    assert call("catalog", "~/town.png", "--out=~$draft.json")[0] == 0
    assert (tmp_path / "home" / "draft.json").exists() and (tmp_path / "~$draft.json").exists()


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("keep/1/4a", "keep/1/4a"),
        (r"C:\Tom's lake & co", '"C:\\Tom\'s lake & co"'),
        (r"\\nas\c$\lake", r'"\\nas\c$\lake"'),
        ("D:\\", r'"D:\\"'),
        (r"C:\Tom's $lake", r"'C:\Tom''s $lake'"),
        ("", '""'),
    ],
)
def test_words_for_the_shells_of_windows(text, word):
    assert windows_word(text) == word
