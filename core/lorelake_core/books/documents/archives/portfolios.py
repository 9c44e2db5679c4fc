"""Reads a PDF portfolio: a cover sheet, with the real files embedded behind it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from pymupdf import mupdf

from lorelake_core.books.documents.archives.members import CHUNK_BYTES, Archive, Member, by_clean_name
from lorelake_core.books.documents.loading import load_pdf


@contextmanager
def open_portfolio(file: IO[bytes]) -> Iterator[Archive]:
    """Any other PDF has no members, whatever is attached to it."""
    with load_pdf(file) as pdf:
        document = mupdf.pdf_document_from_fz_document(pdf.this)
        members = []
        if mupdf.pdf_is_dict(mupdf.pdf_dict_getp(mupdf.pdf_trailer(document), "Root/Collection")):
            tree = mupdf.pdf_load_name_tree(document, mupdf.pdf_new_name("EmbeddedFiles"))
            for index in range(mupdf.pdf_dict_len(tree)):
                entry = mupdf.pdf_dict_get_val(tree, index)
                stream = _first(entry, "EF/UF", "EF/F")
                if mupdf.pdf_is_stream(stream):
                    name = mupdf.pdf_to_text_string(_first(entry, "UF", "F")).encode(errors="replace").decode()
                    packed_bytes = mupdf.pdf_to_int64(mupdf.pdf_dict_gets(stream, "Length"))
                    members.append((name, Member(packed_bytes, partial(_measure, stream), partial(_chunks, stream))))
        yield Archive(by_clean_name(members), is_also_a_book=pdf.page_count > 1)


def _first(entry: mupdf.PdfObj, key: str, other_key: str) -> mupdf.PdfObj:
    value = mupdf.pdf_dict_getp(entry, key)
    return value if value.m_internal else mupdf.pdf_dict_getp(entry, other_key)


def _measure(stream: mupdf.PdfObj, most: int) -> int:
    """A portfolio need not state a file's size, and nothing holds it to one that it states."""
    return int(mupdf.fz_skip(mupdf.pdf_open_stream(stream), most + 1))


def _chunks(stream: mupdf.PdfObj) -> Iterator[bytes]:
    opened, buffer = mupdf.pdf_open_stream(stream), bytearray(CHUNK_BYTES)
    while size := mupdf.fz_read(opened, mupdf.python_mutable_buffer_data(buffer), CHUNK_BYTES):
        yield bytes(memoryview(buffer)[:size])
