"""The tables of books: their pages, each reader's answers, the index, and its search words."""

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
        Column("bookmark_depths", "integer[]", "How deep each of `bookmarks` stands in the outline, from 1."),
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
        Column("colour", "integer", "The sRGB colour of its first character, as 0xRRGGBB."),
        Column("tag", "varchar", "In a tagged PDF, `H1` to `H6`, `LI`, `TD`, `TOC`, `Caption` or `P`. Else empty."),
        Column("is_ruled", "boolean", "Whether a rule, a box's edge or a bar lies just above, below or behind it."),
        Column("emphasis", "varchar", "For each character, 1 if bold plus 2 if italic; empty if all are alike."),
        Column("frame", "integer", "Lines in one box or shade share this number on their page; 0 outside any."),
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

_CALL_ID = Column("call_id", "varchar", "One attempt at one request.")

CLAUDE_CALLS = Table(
    "claude_calls",
    "One row per event in the life of a call to Claude. A call's last event holds its cost.",
    key=("call_id", "event"),
    columns=(
        _CALL_ID,
        Column(
            "event",
            "varchar",
            "`wanted` when a book is ordered, `sent` before a request leaves, and `submitted` once its batch exists. "
            "Then one of `answered`, `too_large`, `cut_off`, `image_refused`, `invalid`, `rejected`, `broken`, "
            "`unexplained`, `busy`, `account`. `excused` marks a run in which other books failed as this one did.",
        ),
        Column("happened_at", "timestamp", "When, in UTC."),
        Column("run_id", "varchar", "The Dagster run that made the call."),
        Column("budget", "varchar", "Whose cap it counts against: a run's, a night's or a backfill's."),
        Column("fingerprint", "varchar", "The book, by its pages' content. Joins to `documents`."),
        Column("book", "varchar", "The book's file name at the time."),
        Column("page_count", "integer", "How many pages the book has."),
        Column("round", "integer", "1 for the book's first survey, and one more for each `--redo`."),
        Column("reading", "varchar", "`survey` or `census`."),
        Column("first_page", "integer", "The window's first page."),
        Column("last_page", "integer", "The window's last page."),
        Column("has_images", "boolean", "Whether the pages' pictures were sent."),
        Column("model", "varchar", "The model asked."),
        Column("submission_id", "varchar", "Shared by the requests of one batch, from before the API names it."),
        Column("batch_id", "varchar", "The API's id for that batch."),
        Column("input_tokens", "bigint", "Tokens sent, as the API counted them."),
        Column("output_tokens", "bigint", "Tokens received, thinking included."),
        Column("cost_usd", "double", "What those tokens cost."),
        Column("unconfirmed_usd", "double", "What more it may have cost, if no end of a reply was seen."),
        Column("area_count", "integer", "How many areas its answer lists."),
        Column("error", "varchar", "Why it gave no answer."),
        Column("workspace_id", "varchar", "For a batch, the Anthropic workspace whose keys can collect it."),
    ),
)

PAID_ANSWERS = Table(
    "paid_answers",
    "One row per valid answer ever bought, in force or not.",
    key=("call_id",),
    columns=(_CALL_ID, Column("answer", "varchar", "The raw answer, as JSON.")),
)

READER = Column("reader", "varchar", "`layout` or `claude`.")

_ANSWER_KEY = ("source_id", "reader", "reading", "first_page")
_ANSWER_COLUMNS = (
    SOURCE_ID,
    READER,
    Column("reading", "varchar", "`survey` for the full index, `census` for the independent second reading."),
    Column("first_page", "integer", "The window's first page."),
    Column("last_page", "integer", "The window's last page."),
    Column("answer", "varchar", "The raw answer, as JSON."),
    Column("evidence", "varchar", "What only this reader knows, as JSON. Its shape may change."),
    Column("model", "varchar", "The model that answered; null for the layout reader."),
    Column("input_tokens", "bigint", "Tokens sent."),
    Column("output_tokens", "bigint", "Tokens received."),
    Column("cost_usd", "double", "What the answer cost."),
)

LAYOUT_ANSWERS = Table(
    "layout_answers", "One row per reading and window of pages, from the offline reader.", _ANSWER_KEY, _ANSWER_COLUMNS
)

CLAUDE_ANSWERS = Table(
    "claude_answers",
    "One row per reading and window of pages, from the complete paid survey in force.",
    _ANSWER_KEY,
    _ANSWER_COLUMNS,
)

SURVEY_ANSWERS = Table(
    "survey_answers", "One row per reader, reading and window of pages.", _ANSWER_KEY, _ANSWER_COLUMNS
)

MERGED_INDEXES = Table(
    "merged_indexes",
    "One row per module and reader: its windows' answers, merged.",
    key=("source_id", "reader"),
    columns=(
        SOURCE_ID,
        READER,
        Column("survey", "varchar", "The merged survey answer, as JSON."),
        Column("census", "varchar", "The merged census answer, as JSON."),
    ),
)

_DUNGEON_ID = Column("dungeon_id", "varchar", "The dungeon's name as a slug, unique in its book.")
_LEVEL = Column("level", "integer", "The level's number in its dungeon.")
_AREA_ID = Column("area_id", "varchar", "`dungeon_id/level/key`, unique in its book.")
_MONSTER_SLUG = Column("slug", "varchar", "The creature's name as a slug, in the singular.")

MODULES = Table(
    "modules",
    "One row per book that was read, whether or not it has a keyed site.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        Column("reader", "varchar", "The reader whose index is in force: `layout` or `claude`."),
        Column("title", "varchar", "The title, from the print, the file's properties or its name."),
        Column("description", "varchar", "The book's own pitch."),
        Column("hooks", "varchar[]", "Rumours, jobs and reasons to go."),
        Column("town_name", "varchar", "The home town; empty if none is printed."),
        Column("town_description", "varchar", "What the book says of that town."),
        Column("town_services", "varchar[]", "The services that it states."),
        Column("page_count", "integer", "How many pages the PDF has."),
        Column("system", "varchar", "The game system, where the book names one."),
    ),
)

DUNGEONS = Table(
    "dungeons",
    "One row per site with its own list of areas.",
    key=("source_id", "dungeon_id"),
    columns=(
        SOURCE_ID,
        _DUNGEON_ID,
        Column("position", "integer", "Its place in the book, from 1."),
        Column("name", "varchar", "The printed name."),
        Column("min_party_level", "integer", "The lowest party level that it is meant for, where printed."),
        Column("max_party_level", "integer", "The highest party level that it is meant for, where printed."),
        Column(
            "confidence",
            "double",
            "The layout reader's probability, from 0 to 1, that the site is real and whole; for merged sites, the "
            "lowest. Null if Claude read it or a correction made it.",
        ),
    ),
)

LEVELS = Table(
    "levels",
    "One row per level of a dungeon.",
    key=("source_id", "dungeon_id", "level"),
    columns=(SOURCE_ID, _DUNGEON_ID, _LEVEL, Column("map_pages", "integer[]", "The pages that hold its map.")),
)

INDEXED_LEVELS = Table(
    "indexed_levels",
    "Bookkeeping: `levels` as the reader gave them, before the maps were looked at. Its columns may change.",
    LEVELS.key,
    LEVELS.columns,
)

AREAS = Table(
    "areas",
    "One row per keyed or named area.",
    key=("source_id", "area_id"),
    columns=(
        SOURCE_ID,
        _AREA_ID,
        _DUNGEON_ID,
        _LEVEL,
        Column("position", "integer", "Its place in its level, from 1."),
        Column("key", "varchar", "The printed key as a slug, unique in its level."),
        Column("source_label", "varchar", "The key as printed, where that differs from `key`."),
        Column("name", "varchar", "The printed name; empty if it has none."),
        Column("kind", "varchar", "`room`, `corridor`, `cave`, `landmark` or `other`."),
        Column("source_pages", "integer[]", "The pages that its entry stands on."),
        Column("box", "double[]", "Its heading's `[x0, y0, x1, y1]` on the first page, in points from the top left."),
        Column("text", "varchar", "The whole entry: its passages. Empty if it was not found on the page."),
    ),
)

PASSAGES = Table(
    "passages",
    "One row per paragraph, heading, list item, table or stat block, in any book.",
    key=("source_id", "position"),
    columns=(
        SOURCE_ID,
        Column("position", "integer", "Its place in the book's reading order, from 1."),
        Column("page", "integer", "The PDF page that it starts on, from 1."),
        Column("box", "double[]", "Its `[x0, y0, x1, y1]` there, as in `areas`; null if a user wrote it."),
        Column("area_id", "varchar", "Its area, or the first of those that share it; null outside the key."),
        Column("section", "varchar[]", "The headings above it, outermost first."),
        Column("kind", "varchar", "`heading`, `prose`, `read_aloud`, `list_item`, `table`, `stat_block` or `label`."),
        Column("text", "varchar", "Its words as printed. A table has one row to a line."),
        Column("markdown", "varchar", "The same, with its bold and italics."),
        Column("cells", "varchar[][]", "A table's rows of cells; null for any other kind."),
        Column("lines", "integer[]", "The lines that start in it, counting the book's body lines from 1."),
    ),
)

MONSTERS = Table(
    "monsters",
    "One row per module and creature.",
    key=("source_id", "slug"),
    columns=(
        SOURCE_ID,
        Column("name", "varchar", "Its name."),
        _MONSTER_SLUG,
        Column("creature_type", "varchar", "Such as `undead`, `beast` or `humanoid`; null if it is not known."),
        Column("stat_block", "varchar", "Its printed statistics, a paragraph to a line; null if the book has none."),
        Column("common_name", "varchar", "Its usual English name in lower case: `goblin` for Gobelin."),
    ),
)

AREA_MONSTERS = Table(
    "area_monsters",
    "One row per area and creature that its entry names.",
    key=("source_id", "area_id", "slug"),
    columns=(
        SOURCE_ID,
        _AREA_ID,
        _MONSTER_SLUG,
        Column("count", "integer", "How many stand there; null if the entry gives no number, or gives dice."),
        Column("is_present", "boolean", "Whether it is in the area, and not only pictured or spoken of."),
    ),
)

SEARCH_ENTRIES = Table(
    "search_entries",
    "Bookkeeping: one row per area, dungeon and piece of other text, folded for `search`. Its columns may change.",
    key=("source_id", "dungeon_id", "position"),
    columns=(
        SOURCE_ID,
        Column("dungeon_id", "varchar", "The dungeon; empty outside the key."),
        Column("position", "integer", "The area's place in its dungeon, or the piece's first passage; 0 for a title."),
        Column("area_id", "varchar", "The area, in an area's row."),
        Column("name_words", "varchar", "The area's name, the piece's heading, or the dungeon's and book's titles."),
        Column("words", "varchar", "That name, followed by the entry or by the book's pitch."),
        Column("monster_words", "varchar", "The names and types of the creatures there."),
        Column("system_words", "varchar", "In a title's row, the book's game system."),
        Column("last_position", "integer", "The piece's last passage."),
        Column("language", "varchar", "The book's language, as Snowball names it."),
    ),
)

SEARCH_WORDS = Table(
    "search_words",
    "Bookkeeping: one row per book and distinct word, for the stems and spellings of `search`. Its columns may change.",
    key=("source_id", "word", "stem"),
    columns=(
        SOURCE_ID,
        Column("word", "varchar", "The word, in lower case and without accents."),
        Column("form", "varchar", "The same without a plural ending, as `search_entries` holds it."),
        Column("stem", "varchar", "Its stem in the book's language."),
        Column("language", "varchar", "That language, as Snowball names it."),
    ),
)
