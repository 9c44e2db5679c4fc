"""Cuts an area's name from the text that follows its key."""

import re

from lorelake_core.books.layout.candidates import Candidate
from lorelake_core.books.layout.lines import BookLines

_LONGEST_NAME_WORDS = 8
_NAME_END = re.compile(r"[.!?](?<!\bSt.)(?<!\bDr.)(?<!\bMr.)(?<!\b[Ll]vl.)(?:\s|$)|:|\s[-–—]\s|\s?\(|;")
_CAPITALS = re.compile(r"[^a-zà-ÿ]{4,}?(?=\s+(?:[AI]\s+)?\S*[a-zà-ÿ]|$)")
_NEXT_INLINE_KEY = re.compile(r"\s\(?\d{1,2}[.):]")
# How hard the fight is, which several publishers print in the heading.
_RATING = re.compile(
    r"\s+(?:(?:CR|EL|ND|HG|FP|GS) ?\d+(?:/\d)?|\([\d,]+ XP\)|(?i:trivial|low|moderate|severe|extreme) \d{1,2})$"
)
_BRACKETED = re.compile(r"\(([A-ZÀ-Þ][^()\d]+)\)[.:]?")
_ASIDE = re.compile(r"\s*[(\[][^)\]]*[)\]]?\s*$")


def tidy(name: str) -> str:
    """Strip spaces and punctuation from both ends of a name."""
    return name.strip(" .:;,-–—/|·•")


def heading_text(book: BookLines, at: int) -> str:
    """A heading, with the second line that a narrow column has pushed it onto."""
    text = book.lines[at].text
    return f"{text} {book.lines[at + 1].text}" if wraps(book, at) else text


def wraps(book: BookLines, at: int) -> bool:
    """Whether the next line carries on the heading on this one."""
    if at not in book.heading_set or at + 1 not in book.heading_set:
        return False
    line, below = book.lines[at], book.lines[at + 1]
    is_alike = book.style(at) == book.style(at + 1) and line.text.isupper() == below.text.isupper()
    is_close = 0 < below.y0 - line.y0 < 1.45 * line.size and below.x0 < line.x1
    return is_alike and is_close and line.text[-1] not in ".:" and not below.text[0].isdigit()


def area_name(book: BookLines, candidate: Candidate) -> str:
    """The area's name; empty where the entry goes straight into its description."""
    bracketed = _BRACKETED.match(candidate.rest)
    if bracketed and (candidate.word or bracketed[0] == candidate.rest):
        return _first_phrase(bracketed[1])  # "Room 1 (Kitchen)"
    return tidy(_RATING.sub("", _printed_name(book, candidate)))


def _printed_name(book: BookLines, candidate: Candidate) -> str:
    at, rest = candidate.at, candidate.rest
    line = book.lines[at]
    if candidate.form == "inline":
        following = book.lines[at + 1].text if at + 1 < len(book.lines) else ""
        return _first_phrase(_NEXT_INLINE_KEY.split(f"{rest} {following}")[0])
    if candidate.keys[0].alphabet == "name":
        return rest
    if not rest:
        if candidate.word and book.lines[at].text.split()[0].casefold() not in ("area", "room"):
            return tidy(line.text)  # "Tower A" is a name as well as a key
        return tidy(book.lines[at + 1].text) if at + 1 in book.heading_set else ""
    if not line.text.endswith(rest):
        if candidate.form == "..(_)":
            return tidy(rest)
        at, line = at + 1, book.lines[at + 1]
    marked = max(line.bold_chars, line.lead_chars if book.stands_out(at) else 0) - (len(line.text) - len(rest))
    if marked >= len(rest) - 1 or book.is_larger(at):
        whole = rest + heading_text(book, at)[len(line.text) :]
        is_title = len(whole.split()) <= _LONGEST_NAME_WORDS and not re.search(r"[.:]\s", whole)
        return tidy(_ASIDE.sub("", whole) or whole) if is_title else _first_phrase(whole)
    capitals = _CAPITALS.match(rest)
    if capitals and sum(char.isalpha() for char in capitals[0]) >= 4:
        return _first_phrase(capitals[0])
    if marked >= 3:
        return tidy(_ASIDE.sub("", rest[:marked]) or rest[:marked])
    is_carried_on = at + 1 < len(book.lines) and book.lines[at + 1].text[0].islower()
    return _first_phrase(f"{rest} {book.lines[at + 1].text}" if is_carried_on else rest)


def _first_phrase(text: str) -> str:
    phrase = tidy(_NAME_END.split(text, maxsplit=1)[0])
    return phrase if len(phrase.split()) <= _LONGEST_NAME_WORDS else ""
