"""Finds dungeons, areas and any other text of the books."""

from collections.abc import Sequence
from typing import NamedTuple

import lorelake_sql
from lorelake._search_terms import OTHER_FORM_WEIGHT, Term, monster_patterns, terms_of
from lorelake._values import Row
from lorelake._wording import ocr_note
from lorelake_core.errors import InputError
from lorelake_core.text.languages import printed_words
from lorelake_core.text.search_words import fold_words, padded, passage
from lorelake_warehouse.connection import Connection, Rows, fetch

_NO_LIMIT = 2**62


class Found(NamedTuple):
    rows: Rows
    total: int  # before the limit
    searched_for: str | None  # the words, if they are not those that were typed


def search(
    connection: Connection,
    words: str,
    monsters: Sequence[str],
    max_areas: int | None,
    party_level: int | None,
    system: str | None,
    limit: int | None,
    exact: bool,
) -> Found:
    for text in (words, *monsters, system or ""):
        if text.strip() and not fold_words(text):
            raise InputError(f"{text!r} holds no word to look for. Give letters or digits.")
    terms = terms_of(connection, words, corrects_spelling=not exact)
    forms = [
        {
            "term": number,
            "form": form.form,
            "language": form.language,
            "weight": OTHER_FORM_WEIGHT if form.language else 1.0,
            "is_guess": form.spelling != term.typed,
        }
        for number, term in enumerate(terms)
        for form in term.forms
    ]
    wanted = {form.form for term in terms for form in term.forms}
    patterns = [monster_patterns(monster) for monster in monsters if monster.strip()]
    parameters = {
        "forms": forms,
        "term_count": len(terms),
        "pattern": f" (?:{'|'.join(sorted(wanted))}) ",  # forms are only letters and digits
        "phrase": padded(words),
        "exact": exact,
        "monsters": [{"monster": number, "pattern": one} for number, some in enumerate(patterns) for one in some],
        "max_areas": max_areas,
        "party_level": party_level,
        "system": padded(system) if system else None,
        "row_limit": _NO_LIMIT if limit is None else limit,
    }
    found = fetch(connection, lorelake_sql.load("views", "search").text, parameters)
    records = found.records()
    marked = wanted or {word for some in patterns for one in some for word in one.split()}
    columns = [*found.columns[: found.columns.index("ocr_share")], "ocr_note", "match"]
    shown = (
        record | {"passage": passage(record["passage"], marked), "ocr_note": ocr_note(record["ocr_share"]) or None}
        for record in records
    )
    rows = Rows(columns, [tuple(record[name] for name in columns) for record in shown])
    spellings = [_spelling(term, records) for term in terms]
    searched_for = " ".join(spellings) if set(spellings) != set(printed_words(words)) else None
    return Found(rows, records[0]["match_count"] if records else 0, searched_for)


def _spelling(term: Term, records: list[Row]) -> str:
    """The word as it was typed; or if it was corrected, the spelling that the best row has."""
    if all(form.spelling == term.typed for form in term.forms):
        return term.typed
    texts = (padded(f"{record['book']} {record['dungeon'] or ''} {record['passage']}") for record in records)
    printed = (form for text in texts for form in term.forms if f" {form.form} " in text)
    return next(printed, term.forms[1]).spelling
