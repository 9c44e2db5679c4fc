"""Disputes entries whose text is missing or breaks off, in sites whose other entries are whole."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

from lorelake_core.books.survey.index import SurveyArea, SurveyIndex
from lorelake_core.books.vocabulary.meanings import word_meanings
from lorelake_core.dispute import Dispute
from lorelake_core.text.folding import fold_phrase

KINDS = ("entry_empty", "entry_cut_off")
# A key of names alone, or of notes with no full stops, is the author's way.
_WHOLE_SHARE = 0.8
_FEWEST_ENTRIES = 4
_QUOTED_CHARS = 40
_KEY_CHARS = 12  # of a heading, besides the name


def entry_text_disputes(index: SurveyIndex, texts: Mapping[str, str]) -> Iterator[Dispute]:
    """`texts` holds each printed entry by its area's id."""
    for dungeon in index.dungeons:
        found = [
            (level.number, area, text_fault(area.name, text), text)
            for level in dungeon.levels
            for area, following in zip_longest(level.areas, level.areas[1:])
            if (text := texts.get(f"{dungeon.id}/{level.number}/{area.key}")) and not _has_parts(area, following)
        ]
        whole = sum(not kind and len(text) > len(area.name) + _KEY_CHARS for _, area, kind, text in found)
        if len(found) < _FEWEST_ENTRIES or whole < _WHOLE_SHARE * len(found):
            continue
        for level, area, kind, text in found:
            if kind:
                page = max(area.source_pages, default=None)
                fault = (
                    "has a heading but no text" if kind == "entry_empty" else f'breaks off at "{text[-_QUOTED_CHARS:]}"'
                )
                yield Dispute(
                    kind=kind,
                    checked_against="page",
                    reading="no text" if kind == "entry_empty" else "part of a sentence",
                    second_reading="a whole entry",
                    message=f"{dungeon.name or dungeon.id}: area {area.label} {fault} on page {page}. "
                    "The rest may be in a picture, or may have gone to another area.",
                    dungeon_id=dungeon.id,
                    level=level,
                    key=area.key,
                    page=page,
                )


def text_fault(name: str, text: str) -> str | None:
    """The kind of dispute that an entry's text calls for, if any."""
    if "\n" not in text and len(text) <= len(name) + _KEY_CHARS and not text.endswith("."):
        return "entry_empty"
    last_word = text.rpartition(" ")[2]
    is_broken = text[-1:] == "," or (last_word[-1:] == "-" and last_word[-2:-1].isalpha())
    needs_more = (
        last_word.isalpha() and last_word.islower() and word_meanings(fold_phrase(last_word)) & {"link", "filler"}
    )
    return "entry_cut_off" if is_broken or needs_more else None


def _has_parts(area: SurveyArea, following: SurveyArea | None) -> bool:
    """Whether the next area is a part of this one, as 4a is of 4, and so holds its text."""
    return following is not None and following.key.startswith(area.key) and not following.key[len(area.key) :].isdigit()
