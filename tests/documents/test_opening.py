import os
import sys

import pymupdf
import pytest

from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.errors import InputError
from support.pdfs import build_pdf, write_pdf

PAGES = [["The cellar is dark."], ["The loft is dry."]]
TEXTS = ["The cellar is dark.", "The loft is dry."]


def texts(path):
    return [page.text for page in read_pdf(path).pages]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Notes for Friday's game", "not a PDF"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "a web page"),
        (pymupdf.Pixmap(pymupdf.csGRAY, 1, 1, b"\0", False).tobytes("png"), "a PNG image"),
        (b"%PDF-1.7\n", "damaged or cut short"),
    ],
    ids=["empty", "text", "html", "png", "header-only"],
)
def test_a_file_that_is_no_pdf_gets_a_cause_and_a_remedy(tmp_path, content, cause):
    (tmp_path / "book.pdf").write_bytes(content)
    with pytest.raises(InputError, match=f"{cause}; ."):
        read_pdf(tmp_path / "book.pdf")


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_pdf(tmp_path / "gone.pdf")


@pytest.mark.parametrize("share", [0.02, 0.3, 0.6, 0.9])
def test_a_truncated_pdf_fails_quietly_instead_of_passing_for_a_shorter_book(tmp_path, capfd, share):
    path = write_pdf(tmp_path / "book.pdf", PAGES)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(InputError, match="cut short"):
        read_pdf(path)
    assert capfd.readouterr() == ("", "")


def test_a_whole_pdf_with_a_wrong_index_is_repaired_quietly(tmp_path, capfd):
    path = write_pdf(tmp_path / "book.pdf", PAGES)
    path.write_bytes(path.read_bytes().rpartition(b"startxref")[0] + b"startxref\n7\n%%EOF\n")
    assert texts(path) == TEXTS
    assert capfd.readouterr() == ("", "")


def test_a_page_with_broken_drawing_commands_is_read_quietly(tmp_path, capfd):
    with build_pdf(PAGES) as pdf:
        stream = pdf[0].get_contents()[0]
        pdf.update_stream(stream, pdf.xref_stream(stream) + b" /Missing Do nonsense")
        pdf.save(tmp_path / "book.pdf")
    assert texts(tmp_path / "book.pdf") == TEXTS
    assert capfd.readouterr() == ("", "")


def test_a_user_password_locks_the_book(tmp_path):
    path = write_pdf(tmp_path / "book.pdf", PAGES, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="u", owner_pw="o")
    with pytest.raises(InputError, match="locked with a password; save a copy"):
        read_pdf(path)


def test_an_owner_password_alone_does_not(tmp_path):
    path = write_pdf(tmp_path / "book.pdf", PAGES, encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="o", permissions=0)
    assert texts(path) == TEXTS


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows names that are not Unicode")
def test_a_file_name_need_not_be_utf8(tmp_path):
    assert texts(write_pdf(tmp_path / os.fsdecode(b"h\xf6hle [1]\n.PDF"), PAGES)) == TEXTS


def test_title_and_bookmarks_are_kept(tmp_path):
    marks = [(1, "The Mill", 1), (2, "1. Cellar ", 1), (2, "2.\u200b Loft", 2)]
    document = read_pdf(write_pdf(tmp_path / "book.pdf", PAGES, title=" The ﬁrst Mill ", bookmarks=marks))
    assert document.metadata_title == "The first Mill"
    assert [page.bookmarks for page in document.pages] == [["The Mill", "1. Cellar"], ["2. Loft"]]
