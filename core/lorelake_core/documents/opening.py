"""Opens a PDF, or says in plain words why it cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from lorelake_core.errors import InputError

# Viewers accept a PDF whose header comes after up to a kilobyte of something else.
HEADER_SEARCH_BYTES = 1024
END_SEARCH_BYTES = 1024
OTHER_FORMATS = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"PK\x03\x04": "a ZIP archive, an EPUB or a Word document",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"version https://git-lfs": "a Git LFS pointer",
}
DAMAGED = "the PDF is damaged or cut short; download or copy it again"


@contextmanager
def open_pdf(path: Path) -> Iterator[pymupdf.Document]:
    """Yield the open PDF, with MuPDF's own messages silenced. Raises InputError if it cannot be read."""
    # Python reads the bytes because MuPDF cannot open a file whose name is not UTF-8.
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"the file cannot be read ({error.strerror}); check its path and permissions") from error
    _check_header(content)
    with _silenced():
        try:
            with pymupdf.open(stream=content, filetype="pdf") as pdf:
                if pdf.needs_pass:
                    raise InputError("the PDF is locked with a password; save a copy without the password")
                # MuPDF salvages what it can of half a download, which would then pass for a shorter book.
                is_cut_short = pdf.is_repaired and b"%%EOF" not in content.rstrip(b"\0")[-END_SEARCH_BYTES:]
                if not pdf.is_pdf or pdf.page_count == 0 or is_cut_short:
                    raise InputError(DAMAGED)
                yield pdf
        except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
            raise InputError(DAMAGED) from error


def _check_header(content: bytes) -> None:
    if not content:
        raise InputError("the file is empty; download or copy it again")
    start = content[:HEADER_SEARCH_BYTES]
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
