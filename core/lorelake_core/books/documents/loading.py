"""Hands a file's bytes to MuPDF, or says in plain words why they are not a readable PDF."""

import io
import mmap
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

import pymupdf

from lorelake_core.errors import InputError

# Viewers accept a PDF whose header comes after up to a kilobyte of something else.
HEADER_SEARCH_BYTES = 1024
END_SEARCH_BYTES = 1024
MAX_PADDING_BYTES = 2**20  # more zeros than this at the end are room that a copy has yet to fill
MAX_BYTES_IN_MEMORY = 2**26
OTHER_FORMATS = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"PK\x03\x04": "a ZIP archive, an EPUB or a Word document",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"version https://git-lfs": "a Git LFS pointer",
}
DAMAGED = "the PDF is damaged or cut short; let its copy finish, or download it again"


@contextmanager
def load_pdf(file: IO[bytes]) -> Iterator[pymupdf.Document]:
    """Yield the open PDF, with MuPDF's own messages silenced. Raises InputError if it is locked, damaged or no PDF."""
    with _silenced():
        try:
            with _load(file) as pdf:
                if pdf.needs_pass:
                    raise InputError("the PDF is locked with a password; save a copy without the password")
                # MuPDF salvages what it can of half a download, which would then pass for a shorter book.
                if not pdf.is_pdf or pdf.page_count == 0 or (pdf.is_repaired and not _has_end_mark(file)):
                    raise InputError(DAMAGED)
                yield pdf
        except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
            raise InputError(DAMAGED) from error


@contextmanager
def _load(file: IO[bytes]) -> Iterator[pymupdf.Document]:
    file.seek(0)
    _check_header(file.read(HEADER_SEARCH_BYTES))
    is_large, is_on_disk = file.seek(0, os.SEEK_END) > MAX_BYTES_IN_MEMORY, isinstance(file, io.BufferedReader)
    file.seek(0)
    with ExitStack() as stack:
        # A large book stays on its disk, unless its name is not Unicode, which MuPDF cannot take.
        if is_large and is_on_disk and file.name.isprintable():
            pdf = pymupdf.open(file.name, filetype="pdf")
        elif is_large and not is_on_disk:  # unpacked into a temporary file, which has no name
            mapped = stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            pdf = pymupdf.open(stream=stack.enter_context(memoryview(mapped)), filetype="pdf")
        else:
            pdf = pymupdf.open(stream=file.read(), filetype="pdf")
        yield stack.enter_context(pdf)


def _has_end_mark(file: IO[bytes]) -> bool:
    file.seek(max(file.seek(0, os.SEEK_END) - MAX_PADDING_BYTES, 0))
    return b"%%EOF" in file.read().rstrip(b"\0")[-END_SEARCH_BYTES:]


def _check_header(start: bytes) -> None:
    if not start:
        raise InputError("the file is empty; let its copy finish, or download it again")
    for signature, kind in OTHER_FORMATS.items():
        if start.lstrip().lower().startswith(signature.lower()):
            raise InputError(f"the file is not a PDF but {kind}; replace it with the PDF, or correct its name")
    if b"%PDF" not in start:
        raise InputError("the file is not a PDF; replace it with the PDF, or correct its name")


@contextmanager
def _silenced() -> Iterator[None]:
    tools = pymupdf.TOOLS
    showed_errors, showed_warnings = tools.mupdf_display_errors(), tools.mupdf_display_warnings()
    tools.mupdf_display_errors(False)
    tools.mupdf_display_warnings(False)
    try:
        yield
    finally:
        tools.reset_mupdf_warnings()
        tools.mupdf_display_errors(showed_errors)
        tools.mupdf_display_warnings(showed_warnings)
