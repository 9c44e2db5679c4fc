"""Writes small adventures and reads them as the pipeline does."""

from dataclasses import dataclass

from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.locating import locate_entries
from lorelake_core.books.layout.reader import read_layout
from lorelake_core.books.passages.reader import entry_texts, read_passages
from lorelake_core.books.survey.merge import merge_survey_answers
from lorelake_core.books.survey.normalize import ExtractionError, normalize_survey
from support.pdfs import run_in, write_pdf

NAMES = ["Guard Room", "Great Hall", "Damp Passage", "Old Kitchen", "Bat Cave", "Broken Bridge", "Chapel", "Vault"]
PROSE = (
    "Dust lies thick on the floor, and a rusted door hangs open in the north wall. Something has been dragged "
    "across the stones not long ago, and whoever listens can hear water dripping far below."
)


def rooms(keys, form="{}."):
    """An entry with a bold run-in heading for each key."""
    return [run_in(f"{form.format(key)} {NAMES[place % len(NAMES)]}.", PROSE) for place, key in enumerate(keys)]


@dataclass
class Reading:
    document: object
    answers: list
    index: object  # None for a book with no keyed site

    @property
    def dungeons(self):
        return self.index.dungeons if self.index else ()

    @property
    def areas(self):
        return [area for dungeon in self.dungeons for level in dungeon.levels for area in level.areas]

    @property
    def keys(self):
        return [area.source_label or area.key for area in self.areas]

    @property
    def outline(self):
        """Each dungeon's name, with the keys of each level as one string."""
        return [
            (dungeon.name, [" ".join(a.source_label or a.key for a in level.areas) for level in dungeon.levels])
            for dungeon in self.dungeons
        ]

    @property
    def entries(self):
        return locate_entries(BookLines(self.document), self.index, self.answers) if self.index else {}

    @property
    def passages(self):
        return read_passages(BookLines(self.document), self.entries)

    @property
    def texts(self):
        return entry_texts(self.passages, self.entries)


def read_document(document, window_pages=50):
    answers = read_layout(document, window_pages)
    merged = merge_survey_answers([answer.answer for answer in answers if answer.reading == "survey"])
    try:
        return Reading(document, answers, normalize_survey(merged, len(document.pages)))
    except ExtractionError:
        return Reading(document, answers, None)


def read_pages(folder, *pages, window_pages=50):
    return read_document(read_pdf(write_pdf(folder / "book.pdf", pages)), window_pages)
