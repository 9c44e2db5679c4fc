"""Turns what a user typed into the forms that the library holds."""

import string
from collections.abc import Sequence
from typing import NamedTuple

import lorelake_sql
from lorelake_core.text.folding import fold
from lorelake_core.text.languages import FUNCTION_WORDS, analyzer, query_language, subject_words
from lorelake_core.text.plurals import stem
from lorelake_core.text.search_words import padded
from lorelake_warehouse.connection import Connection, fetch

OTHER_FORM_WEIGHT = 0.6  # of "haunting" for "haunted", and of any corrected spelling
SHORTEST_CORRECTED = 4
MOST_SPELLINGS = 5


class Form(NamedTuple):
    form: str  # as `fold_words` gives it
    language: str | None  # of the books where it counts; None for all
    spelling: str  # the typed or corrected word that it is a form of


class Term(NamedTuple):
    typed: str
    forms: list[Form]


def terms_of(connection: Connection, query: str, corrects_spelling: bool) -> list[Term]:
    """One term for each distinct word that the query is about. A word that no book has takes its nearest spellings."""
    words = list({stem(fold(word)): word for word in subject_words(query)}.values())
    forms = _library_forms(connection, words)
    language = query_language(query)
    unknown = [word for word in words if _may_be_misspelt(word, forms[word], language)]
    if unknown and corrects_spelling:
        spellings = _nearest_spellings(connection, unknown)
        corrected = _library_forms(connection, [spelling for _, spelling in spellings])
        for word, spelling in spellings:
            forms[word] += corrected[spelling]
    terms = []
    for word in words:
        own = Form(stem(fold(word)), None, word)
        others = {form[:2]: form for form in reversed(forms[word]) if form.form != own.form}
        terms.append(Term(word, [own, *reversed(others.values())]))
    return terms


def monster_patterns(name: str) -> list[str]:
    """What to look for in `monster_words`, where two spaces end a creature's name."""
    from lorelake_core.books.lore.common_names import common_name

    common = padded(common_name(name))
    if common == padded("giant"):  # before another word it is only a size
        return [f"{common} "]
    return [padded(name), common] if common.strip() else [padded(name)]


def _may_be_misspelt(word: str, forms: Sequence[Form], language: str) -> bool:
    """A stem in another language than the query's proves little, as a slip often has one by chance."""
    is_known = any(form.form == stem(fold(word)) or form.language == language for form in forms)
    return not is_known and len(word) >= SHORTEST_CORRECTED and word.isalpha()


def _library_forms(connection: Connection, words: Sequence[str]) -> dict[str, list[Form]]:
    if not words:
        return {}
    typed = [
        {"word": fold(word), "form": stem(fold(word)), "language": language, "stem": analyzer(language)(word).stem}
        for word in words
        for language in FUNCTION_WORDS
    ]
    found = fetch(connection, lorelake_sql.load("views", "search_forms").text, {"words": typed}).values
    return {
        word: [Form(form, language, word) for folded, form, language in found if folded == fold(word)] for word in words
    }


def _nearest_spellings(connection: Connection, words: Sequence[str]) -> list[tuple[str, str]]:
    typed = {fold(word): word for word in words}
    parameters = {
        "words": [{"word": word, "form": stem(word)} for word in typed],
        "stand_ins": string.ascii_uppercase + string.punctuation,
        "most": MOST_SPELLINGS,
    }
    found = fetch(connection, lorelake_sql.load("views", "search_spellings").text, parameters)
    return [(typed[word], spelling) for word, spelling in found.values]
