import pytest

from lorelake.survey import ClaudeProvider, ProviderError, RecordingProvider, SchemaValidationError, survey
from support import stand_in_replies as replies
from support.stand_in import DUNGEON, KEY
from support.stand_in_books import write_named_book


@pytest.fixture
def book(library):
    return write_named_book(library, "Ash")


def test_claude_surveys_a_book(api, book):
    index = survey(book, ClaudeProvider("claude-haiku-5-5", "low"))
    assert [(site.name, len(site.levels[0].areas)) for site in index.dungeons] == [(DUNGEON, 6)]
    assert not index.census_disputes
    assert [(one.body["model"], len(one.images)) for one in api.requests] == [("claude-haiku-5-5", 2)] * 2


def test_a_bearer_token_serves_as_the_key(api, book, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    assert survey(book, ClaudeProvider()).dungeons


@pytest.mark.parametrize(
    ("failure", "error"),
    [("WRONG_SCHEMA", SchemaValidationError), ("STREAM_ENDS", ProviderError), ("BAD_KEY", ProviderError)],
)
def test_a_failure_is_raised_and_never_recorded(api, book, tmp_path, failure, error):
    api.reply = lambda request: getattr(replies, failure)
    with pytest.raises(error):
        survey(book, RecordingProvider(tmp_path / "answers", ClaudeProvider()))
    assert not list((tmp_path / "answers").iterdir())


def test_a_recording_replays_with_its_splits(api, book, tmp_path):
    api.reply_in_turn(replies.MAX_TOKENS)
    recorded = survey(book, RecordingProvider(tmp_path / "answers", ClaudeProvider()))
    assert len(recorded.dungeons[0].levels[0].areas) == 6 and len(api.requests) == 4
    assert survey(book, RecordingProvider(tmp_path / "answers")) == recorded
    assert survey(book, RecordingProvider(tmp_path / "answers", ClaudeProvider())) == recorded
    assert len(api.requests) == 4


def test_a_missing_or_damaged_recording_says_what_to_do(api, book, tmp_path):
    with pytest.raises(ProviderError, match="record it again"):
        survey(book, RecordingProvider(tmp_path / "answers"))
    survey(book, RecordingProvider(tmp_path / "answers", ClaudeProvider()))
    next((tmp_path / "answers").iterdir()).write_text("[1")
    with pytest.raises(ProviderError, match="Delete it"):
        survey(book, RecordingProvider(tmp_path / "answers"))
