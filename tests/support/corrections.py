"""A book with a missed entry, readings of it by another reader, and the `correct` command in this process."""

from typer.testing import CliRunner

from lorelake._cli import app
from lorelake_core.books.corrections.books import correct_book
from lorelake_core.books.corrections.resolving import resolve_request
from lorelake_core.books.survey.normalize import normalize_survey
from support.answers import survey_of
from support.engine import table
from support.keyed_books import PROSE
from support.pdfs import heading, write_pdf

MISSED = "Three skeletons stand behind the altar, and a stair leads down from the north door of this room."


def _rooms(*names, start=1):
    return [part for key, name in enumerate(names, start) for part in (heading(f"{key}. {name}"), PROSE)]


def write_two_sites(path):
    """The Keep has keys 1 to 6, but an ornament stands before 4, which no reader takes. The Mine has 1 to 4."""
    keep = [heading("The Keep", 18), *_rooms("Gate", "Kennel", "Armoury"), heading("~ 4. Chapel"), MISSED]
    mine = [heading("The Mine", 18), *_rooms("Shaft", "Gallery", "Sump", "Forge")]
    return write_pdf(path, [keep, _rooms("Cistern", "Larder", start=5), mine])


def correct(lake, *arguments, reason="I looked"):
    why = ["--reason", reason] if arguments[0] not in ("fix", "list", "undo", "apply") else []
    done = CliRunner().invoke(app, ["correct", *map(str, arguments), *why, "--lake", str(lake)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def column(lake, name, *columns):
    return sorted(tuple(row[key] for key in columns) if columns[1:] else row[columns[0]] for row in table(lake, name))


def index_of(document, *dungeons):
    return normalize_survey(survey_of(*dungeons), len(document.pages))


def pinned(document, index, *requests):
    """The entries that these requests come to, when made against this index."""
    draft, _ = correct_book(document, index, [], {})
    return {
        str(number): resolve_request(draft, one | {"file": "a.pdf", "reason": "Why"})
        for number, one in enumerate(requests)
    }


def outline(draft):
    """`{"Keep": {1: "1 2 3"}}`."""
    return {
        site.name: {level.number: " ".join(area.key for area in level.areas) for level in site.levels}
        for site in draft.finished_dungeons()
    }
