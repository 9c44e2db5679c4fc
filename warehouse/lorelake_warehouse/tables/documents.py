"""Books as printed: pages and lines."""

from lorelake_warehouse.declaration import SOURCE_ID, Column, Table

_PAGE = Column("page", "integer", "The PDF page, from 1.")

PAGES = Table(
    "pages",
    "One row per PDF page.",
    key=("source_id", "page"),
    columns=(
        SOURCE_ID,
        _PAGE,
        Column("text", "varchar", "The page's text in reading order, without running heads and watermarks."),
        Column("text_origin", "varchar", "`layer` if the PDF holds the text, `ocr`, or `none`."),
        Column("width_pt", "double", "Width as displayed."),
        Column("height_pt", "double", "Height as displayed."),
        Column("bookmarks", "varchar[]", "Titles of the bookmarks that lead to this page."),
        Column("is_unread", "boolean", "Whether it needs OCR and has not had it."),
        Column("picture_share", "double", "How much of it is pictures, from 0 to 1, without backgrounds and borders."),
    ),
)

PAGE_LINES = Table(
    "page_lines",
    "One row per printed line, with its box in points from the top left of the page as displayed.",
    key=("source_id", "page", "position"),
    columns=(
        SOURCE_ID,
        _PAGE,
        Column("position", "integer", "Its place in the page's reading order, from 1."),
        Column("text", "varchar", "The line's text."),
        Column("x0", "double", "Left edge."),
        Column("y0", "double", "Top edge."),
        Column("x1", "double", "Right edge."),
        Column("y1", "double", "Bottom edge."),
        Column("font", "varchar", "The typeface of its first character."),
        Column("size", "double", "The type size of its first character, in points."),
        Column("is_bold", "boolean", "Whether its first character is bold."),
        Column("is_italic", "boolean", "Whether its first character is italic."),
        Column("lead_chars", "integer", "How many characters stand before the type style first changes."),
        Column("bold_chars", "integer", "How many characters stand before bold type ends."),
        Column("block", "integer", "Lines of one paragraph share this number, from 0 on each page."),
        Column("role", "varchar", "`body`, `running_head` or `watermark`."),
    ),
)

DOCUMENTS = Table(
    "documents",
    "One row per PDF that could be opened.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        Column("metadata_title", "varchar", "The title in the file's properties, which is often wrong."),
        Column("page_count", "integer", "How many pages it has."),
        Column("fingerprint", "varchar", "Names the pages' content. Annotating or re-saving the file leaves it alone."),
    ),
)

DOCUMENT_TABLES = (PAGES, PAGE_LINES, DOCUMENTS)
