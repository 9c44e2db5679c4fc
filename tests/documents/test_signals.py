from types import SimpleNamespace

import pymupdf

from lorelake_assets.steps.books.document_rows import document_rows, load_document
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_warehouse.arrow import conform
from support.pdfs import At, Sheet, build_pdf, write_pdf


def tagged_pdf(paths):
    """A page with one line for each path of nested tags. The tags run against the order of drawing."""
    pdf = pymupdf.open()
    page = pdf.new_page()

    def new(source):
        pdf.update_object(xref := pdf.get_new_xref(), source)
        return xref

    root, leaves, tops = new("<<>>"), [], []
    for number, path in enumerate(paths):
        page.insert_text((72, 100 + 30 * number), f"Line {number} of the mill")
        stream = page.get_contents()[-1]
        pdf.update_stream(stream, b"/P <</MCID %d>> BDC %s EMC" % (number, pdf.xref_stream(stream)))
        chain = [new(f"<</S/{tag}/Pg {page.xref} 0 R/K {number}>>") for tag in path.split("/")]
        for parent, child in zip([root, *chain], chain, strict=False):
            pdf.xref_set_key(child, "P", f"{parent} 0 R")
            pdf.xref_set_key(parent, "K", f"[{child} 0 R]")
        leaves.append(f"{chain[-1]} 0 R")
        tops.insert(0, f"{chain[0]} 0 R")
    pdf.update_object(root, f"<</Type/StructTreeRoot/K[{' '.join(tops)}]/ParentTree<</Nums[0[{' '.join(leaves)}]]>>>>")
    pdf.xref_set_key(page.xref, "StructParents", "0")
    pdf.xref_set_key(pdf.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")
    return pdf


def test_a_line_takes_the_tag_that_it_stands_in(read_built):
    pdf = tagged_pdf(["H2/Span", "P", "L/LI/LBody/P", "Table/TR/TH/H3", "TOC/TOCI/P", "Figure"])
    tagged = read_built(pdf)
    assert [line.tag for line in tagged.pages[0].lines] == ["H2", "P", "LI", "TD", "TOC", ""]
    pdf.xref_set_key(pdf.pdf_catalog(), "StructTreeRoot", "null")
    assert read_built(pdf).fingerprint == tagged.fingerprint


def test_a_line_has_the_colour_of_its_first_letter(read_built):
    pdf = build_pdf([["Black ink"]])
    pdf[0].insert_text((54, 200), "Red ink", color=(1, 0, 0))
    assert [line.colour for line in read_built(pdf).pages[0].lines] == [0, 0xFF0000]


def test_rules_and_bars_mark_only_the_lines_beside_them(read_built):
    names = ["Over a rule", "Plain", "On a bar", "On white", "Deep in a box"]
    pdf = build_pdf([Sheet(placed=[At(60, 100 + 60 * n, name) for n, name in enumerate(names)])])
    pdf[0].draw_line((54, 104), (300, 104))
    pdf[0].draw_rect((54, 208, 300, 224), fill=(0.8, 0.8, 0.8), color=None, overlay=False)
    pdf[0].draw_rect((54, 268, 300, 284), fill=(1, 1, 1), color=None, overlay=False)
    pdf[0].draw_rect((54, 300, 300, 380))
    assert [line.text for line in read_built(pdf).pages[0].lines if line.is_ruled] == ["Over a rule", "On a bar"]


def test_bookmarks_keep_their_depth(tmp_path):
    path = write_pdf(tmp_path / "mill.pdf", [["Flour."]], bookmarks=[(1, "The Mill", 1), (2, "Loft", 1)])
    assert read_pdf(path).pages[0].bookmark_depths == [1, 2]


def test_rows_stored_without_the_signals_load_with_defaults(tmp_path):
    document = read_pdf(write_pdf(tmp_path / "mill.pdf", [["Flour."]]))
    signals = {"colour", "tag", "is_ruled", "bookmark_depths"}
    stored = {
        table: conform(table, data.drop_columns(list(signals.intersection(data.column_names))))
        for table, data in document_rows("mill", document).items()
    }
    assert load_document(SimpleNamespace(data=stored.get, rows=lambda table: stored[table].to_pylist())) == document
