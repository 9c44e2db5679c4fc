import io
from pathlib import Path

import pytest
from PIL import Image

from lorelake import survey as rules
from lorelake_core.errors import InputError
from support.answers import area, census_of, dungeon, level, survey_of
from support.pdfs import Sheet, write_pdf

EXAMPLES = Path(__file__).parents[2] / "examples" / "adventures"
PARTS = [rules.TextPart("[page 3]\nA hall."), rules.ImagePart(b"picture")]


class Scripted:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def generate(self, request):
        self.requests.append(request)
        return rules.ModelResponse(self.answers.pop(0))


@pytest.fixture
def book(tmp_path):
    return write_pdf(tmp_path / "book.pdf", [["The first hall."], ["The second hall."], ["The third hall."]])


def test_a_whole_book_gets_no_preamble_and_a_window_says_which_pages_it_carries():
    assert rules.build_chunked_survey_request(PARTS, 1, 9, 9) == rules.build_survey_request(PARTS)
    assert rules.build_chunked_census_request(PARTS, 1, 9, 9) == rules.build_census_request(PARTS)
    preamble, *rest = rules.build_chunked_census_request(PARTS, 3, 4, 9).parts
    assert "pages 3 to 4 of a book of 9 pages" in preamble.text
    assert rest == PARTS


def test_the_fingerprint_changes_with_any_part_of_the_request():
    request = rules.build_survey_request(PARTS)
    others = [
        rules.build_census_request(PARTS),
        rules.build_survey_request(PARTS[::-1]),
        rules.build_survey_request([PARTS[0], rules.ImagePart(b"another")]),
        rules.ModelRequest("survey", "Another prompt.", request.parts, request.schema),
        rules.ModelRequest("survey", request.system, request.parts, rules.CENSUS_SCHEMA),
    ]
    assert request.fingerprint() == rules.build_survey_request(list(PARTS)).fingerprint()
    assert len({one.fingerprint() for one in [request, *others]}) == 6


def test_a_provider_is_sent_each_pages_text_and_picture_for_both_readings(book):
    early, late = (survey_of(dungeon("Keep", level(area(key, "Hall", page)))) for key, page in [("1", 1), ("2", 3)])
    provider = Scripted(early, late, census_of(early), census_of(late))

    index = rules.survey(book, provider, window_pages=2)

    assert [one.key for one in index.dungeons[0].levels[0].areas] == ["1", "2"]
    assert index.census_disputes == ("census keys 'keep' level 1 as '1'-'1'; survey spans '1'-'2'",)
    assert [request.tag for request in provider.requests] == ["survey", "survey", "census", "census"]
    _, text, picture = provider.requests[1].parts
    assert text.text == "[page 3]\nThe third hall."
    assert Image.open(io.BytesIO(picture.data)).size == (850, 1100)
    assert provider.requests[3].parts == provider.requests[1].parts


def test_a_poster_is_sent_no_larger_than_the_api_takes(tmp_path):
    poster = write_pdf(tmp_path / "poster.pdf", [Sheet(columns=[["A hall."]], width=5000, height=3000)])
    provider = Scripted(survey_of())
    with pytest.raises(rules.ExtractionError):
        rules.survey(poster, provider)
    assert 1990 < max(Image.open(io.BytesIO(provider.requests[0].parts[1].data)).size) <= 2000


def test_an_answer_that_breaks_the_schema_is_refused_by_field(book):
    answer = survey_of(dungeon("Keep", level(area("1") | {"kind": "Room"})))
    with pytest.raises(rules.SchemaValidationError, match=r"dungeons\[0\]\.levels\[0\]\.areas\[0\]\.kind"):
        rules.survey(book, Scripted(answer))


def test_with_no_provider_the_book_is_read_offline():
    index = rules.survey(str(EXAMPLES / "the-salt-stair.pdf"))
    assert [one.key for one in index.dungeons[0].levels[0].areas] == list("12345789")
    (message,) = index.census_disputes
    assert "jump from 5 to 7" in message


@pytest.mark.parametrize("name", ["the-bell-under-harrow-hill", "trouble-at-wickerford"])
@pytest.mark.parametrize("window_pages", [1, 50])
def test_a_rightly_read_example_has_no_dispute(name, window_pages):
    assert rules.survey(EXAMPLES / f"{name}.pdf", window_pages=window_pages).census_disputes == ()


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.pdf: "):
        rules.survey(tmp_path / "absent.pdf")
