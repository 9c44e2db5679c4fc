"""The title that a book goes by once its file's name is known, and the sites that take it."""

from collections.abc import Collection, Sequence

from lorelake_core.books.documents.model import Document
from lorelake_core.books.lore.titles import as_title, read_title
from lorelake_core.books.survey.index import SurveyDungeon, SurveyIndex


def final_title(document: Document, file_name: str, reader: str, title_as_read: str) -> str:
    """A model's title if it gave one, else the best of the print and the file's name."""
    return title_as_read if title_as_read and reader != "layout" else read_title(document, file_name)


def named_sites(
    sites: Sequence[SurveyDungeon], title_as_read: str, title: str, given_names: Collection[str | None] = ()
) -> tuple[SurveyDungeon, ...]:
    """The sites, with the title as the name of each that has none of its own. Their ids stay."""
    borrowed = {"", title_as_read}
    if title and len(sites) == 1 and not as_title(sites[0].name):  # the code or "Start Here" that heads the book
        borrowed.add(sites[0].name)
    borrowed.difference_update(given_names)
    return tuple(site.model_copy(update={"name": title}) if site.name in borrowed else site for site in sites)


def titled(index: SurveyIndex, title: str) -> SurveyIndex:
    """The index under its final title."""
    return index.model_copy(update={"title": title, "dungeons": named_sites(index.dungeons, index.title, title)})
