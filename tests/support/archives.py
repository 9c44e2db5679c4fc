"""Writes ZIPs and PDF portfolios."""

import io
import warnings
import zipfile

import pymupdf


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    """The bytes of a ZIP. `members` maps names to bytes, or lists such pairs."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return file.getvalue()


def portfolio(members, cover_pages=1, is_collection=True):
    """The bytes of a portfolio, with its catalog compressed; or of a PDF with the same files merely attached."""
    with pymupdf.open() as pdf:
        for _ in range(cover_pages):
            pdf.new_page().insert_text((72, 72), "Open this file in a viewer that shows its parts.")
        for name, content in members.items():
            pdf.embfile_add(name, content)
        if is_collection:
            pdf.xref_set_key(pdf.pdf_catalog(), "Collection", "<</Type/Collection/View/D>>")
        return pdf.tobytes(deflate=True, use_objstms=True)
