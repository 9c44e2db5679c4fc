import pytest

from lorelake_core.books.documents.prose import Prose
from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.passages.reader import read_passages
from support.pdfs import At, Sheet, build_pdf

ELSEWHERE = "A half-orc and a snake guard the doorway. The man by the door knows the way. Keller und Tür."


def prose(document, last_page):
    return "\n".join(paragraph.text for paragraph in Prose(document).paragraphs_on(document.pages[:last_page]))


@pytest.mark.parametrize(
    ("printed", "joined"),
    [
        ("a damp cel-\nlar below", "a damp cellar below"),
        ("the half-\norc waits", "the half-orc waits"),
        ("the snake-\nman waits", "the snake-man waits"),
        ("the door-\nway is low", "the doorway is low"),
        ("a 10-\nfoot pit", "a 10-foot pit"),
        ("the Witch-\nQueen sleeps", "the Witch-Queen sleeps"),
        ("die Keller-\ntür klemmt", "die Kellertür klemmt"),
        ("der Ein-\nund Ausgang", "der Ein- und Ausgang"),
        ("an evil-\nsnake idol", "an evil-snake idol"),
        ("a pause -\nthen a cry", "a pause - then a cry"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_in_a_compound(read_built, printed, joined):
    document = read_built(build_pdf([[printed], [ELSEWHERE]]))
    assert prose(document, last_page=1) == joined


def test_a_paragraph_runs_on_over_a_page_and_its_watermark(read_built):
    first = Sheet(columns=[["It is dark.", "Rats infest the cel-"]], placed=[At(20, 785, "Ann Lee (Order #12345)")])
    document = read_built(build_pdf([first, ["lar and the loft.", "A door leads on."]]))
    texts = [passage.text for passage in read_passages(BookLines(document), {})]
    assert texts == ["It is dark.", "Rats infest the cellar and the loft.", "A door leads on."]
