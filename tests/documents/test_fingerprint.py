import pymupdf
import pytest

from lorelake_core.books.documents.pdf import read_pdf
from support.pdfs import build_pdf, write_scan


def mixed_book(text="The cellar is dark.", shade=10, radius=20):
    """A page of text, a packed picture, a JPEG and a drawing."""
    pdf = build_pdf([[text], [], [], []])
    picture = pymupdf.Pixmap(pymupdf.csGRAY, 16, 16, bytes([shade, 200] * 128), False)
    pdf[1].insert_image(pdf[1].rect, pixmap=picture)
    pdf[2].insert_image(pdf[2].rect, stream=pymupdf.Pixmap(pymupdf.csGRAY, 1, 1, b"x", False).tobytes("jpeg"))
    pdf[3].draw_circle((200, 200), radius)
    return pdf


def test_notes_and_highlights_change_neither_text_nor_fingerprint(read_built):
    pdf = mixed_book()
    before = read_built(pdf)
    for page in pdf:
        page.add_highlight_annot(pymupdf.Rect(50, 70, 200, 90))
        page.add_freetext_annot((100, 300, 300, 340), "Ask Sam about the key")
    assert read_built(pdf) == before


@pytest.mark.parametrize(
    "options",
    [
        {"garbage": 4, "deflate": True, "clean": True, "use_objstms": True},
        {"deflate": False, "pretty": True, "ascii": True},
        {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner"},
    ],
    ids=["packed", "spelled-out", "encrypted"],
)
def test_saving_again_keeps_the_fingerprint(read_built, options):
    pdf = mixed_book()
    before = read_built(pdf).fingerprint
    pdf.set_metadata({"title": "My copy"})
    assert read_built(pdf, **options).fingerprint == before


def test_a_book_of_text_keeps_its_fingerprint_when_its_pictures_are_coded_anew(read_built):
    pdf = build_pdf([["The cellar is dark. " * 20], ["The loft is bright. " * 20], []])
    pdf[2].insert_image(pdf[2].rect, stream=pymupdf.Pixmap(pymupdf.csGRAY, 1, 1, b"x", False).tobytes("jpeg"))
    assert read_built(pdf).fingerprint == read_built(pdf, expand=255).fingerprint


@pytest.mark.parametrize("change", [{"text": "The cellar is damp."}, {"shade": 11}, {"radius": 30}], ids=str)
def test_other_content_has_another_fingerprint(read_built, change):
    assert read_built(mixed_book(**change)).fingerprint != read_built(mixed_book()).fingerprint


def test_two_scans_of_one_size_differ(tmp_path):
    scans = [write_scan(tmp_path / f"{word}.pdf", [[word]], dpi=50) for word in ("Cellar", "Loft")]
    assert len({read_pdf(scan, ocr=False).fingerprint for scan in scans}) == 2
