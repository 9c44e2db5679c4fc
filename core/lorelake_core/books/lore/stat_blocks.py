"""Finds stat blocks by their statistics, then the name that stands before each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Document, Line
from lorelake_core.books.documents.prose import Prose, body_lines
from lorelake_core.books.keys.printed import opens_with_number
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.creatures import LINKS, Creature
from lorelake_core.books.lore.vocabulary import NUMBERS, token_form, words

# A statistic is a label beside a number. Every game has one for toughness or armour, and prints it with others.
_VITAL = (
    r"AC|HD|HP|hp|Hp|Armou?r Class|Hit Dice|Hit Points|STAMINA|Stamina|"
    r"Classe d.armure|Points de vie|CA|PV|DV|PG|PF|RK|TP|LeP"
)
_OTHER = (
    r"MV|ML|THAC0|Att?k?|ATK|AT|Init|Morale|MORALE|Armou?r|Move|Speed|"
    r"STR|DEX|WIL|SKILL|Skill|Save|SV|Dam|Dmg|DMG|Damage|LV"
)
_STATISTIC = re.compile(
    rf"(?=[A-Zhd\d])\b(?:({_VITAL}|{_OTHER})[:.]? ?[-+]?\(?[dD]?\d|"
    r"(?:\d*[dD])?\d+ ?(HP|hp|HD|AC|Armou?r|STR|DEX|WIL)\b|AL:? [LNC][GNE]?\b)"
)
# These two are quick to look for, and rule out most lines.
_DIGIT_OR_ALIGNMENT = re.compile(r"[\dL]")
_ANY_LABEL = re.compile(
    r"[AHCPDMSLRT](?:[CDPpAVRGFK]|rmo|it [DP]|tamina|KILL|kill|lasse d|oints de|eP|reature|TAMINA)|hp|Init"
)
# A short book runs its stat blocks together: "Orcs: HD1 AC6. Boar: HD3 AC6."
_NEXT_IN_A_RUN = re.compile(r"[.;] ((?:[A-Z][a-z-]+ ){0,2}[A-Z][a-z-]+): (?=(?:HD|AC|HP):? ?\d)")
_VITAL_LABEL = re.compile(_VITAL)
_FEWEST_STATISTICS = 2
_LINES_OF_A_BLOCK = 3
_MOST_LINES_TO_HEADING = 8
_MOST_NAME_WORDS = 5

# Pathfinder prints the rating beside the name, far above the statistics.
_RATED_HEADING = re.compile(r"(.*?) ?\b(?:CREATURE [-–]?\d+|Creature [-–]?\d+|CR \d+(?:/\d)?)$")
# "Medium undead, chaotic evil", and Pathfinder's "CE Medium undead".
_TYPE_LINE = re.compile(
    r"(?:[LNC][GNE]? )?(?:tiny|small|medium|large|huge|gargantuan)(?: or small)? (?:swarm of \w+ )?(aberration|beast|"
    r"celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead)s?(?:$|,| \()",
    re.IGNORECASE,
)
_CITATION = re.compile(r"(?:MM|Monster Manual|Bestiary(?: \d)?),? (?:p|pg|page)?\.? ?\d")
_CITED_NAME = re.compile(
    r"(?:\b(?:an?|the|two|three|four|five|six|\d+) |\()((?:[^\W\d]+[ -]){0,2}[^\W\d]+)(?: \(|, )(?:see )?$", re.I
)
_LONGEST_NAME = 60
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\b[x×] ?\d+\b|\b(?:Stats|STATS)\b")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_LEADS_TO_STATISTICS = "([:;,.—–-|"


class StatBlock(NamedTuple):
    name: str  # empty if none was found
    creature_type: str | None
    lines: range  # among the book's body lines; empty if the statistics stand inside a paragraph of prose
    text: str


def cited_names(text: str) -> Iterator[str]:
    """Creatures whose statistics are left to a bestiary: "a rust monster (MM p. 262)"."""
    for citation in _CITATION.finditer(text):
        before = text[max(0, citation.start() - _LONGEST_NAME) : citation.start()]
        if (found := _CITED_NAME.search(before)) and (name := _valid_name(found[1].split())):
            yield name


def find_stat_blocks(document: Document) -> Iterator[StatBlock]:
    # One list for the book, since a heading can end one page and its statistics open the next.
    lines = [line for page in document.pages for line in body_lines(page)]
    prose = Prose(document)
    last_statistics = -_LINES_OF_A_BLOCK
    awaits_statistics = False
    for at in [at for at, line in enumerate(lines) if _DIGIT_OR_ALIGNMENT.search(line.text)]:
        text = lines[at].text
        if not _ANY_LABEL.search(text):
            continue
        if rated := text[-1].isdecimal() and _RATED_HEADING.match(text):
            if name := _heading_name(rated[1] or lines[at - 1].text):
                awaits_statistics = True
                yield StatBlock(name, _printed_type(lines[at : at + _MOST_LINES_TO_HEADING]), range(0), "")
        elif first := _STATISTIC.search(text):
            if _opens_a_block(lines, at):
                block = _named_block(prose, lines, at, first.start(), last_statistics)
                if block and not awaits_statistics:
                    end = at + 1
                    while end < len(lines) and _STATISTIC.search(lines[end].text):
                        end += 1
                    printed = prose.join([line.text for line in lines[at:end]])
                    yield StatBlock(block.name, block.creature_type, range(0), printed)
                awaits_statistics = False
            last_statistics = at
            for found in _NEXT_IN_A_RUN.finditer(prose.join([line.text for line in lines[max(0, at - 1) : at + 1]])):
                if name := _valid_name(found[1].split()):
                    yield StatBlock(name, None, range(0), "")


def _opens_a_block(lines: list[Line], at: int) -> bool:
    text = " ".join(line.text for line in lines[at : at + _LINES_OF_A_BLOCK])
    labels = {before or after for before, after in _STATISTIC.findall(text)} - {""}
    return len(labels) >= _FEWEST_STATISTICS and any(map(_VITAL_LABEL.fullmatch, labels))


def _named_block(prose: Prose, lines: list[Line], at: int, column: int, last_statistics: int) -> Creature | None:
    lead = lines[at].text[:column]
    runs_on = at - 1 > last_statistics and at > 0 and lines[at - 1].block == lines[at].block
    if _NAME_WORD.search(lead) or (runs_on and (lead.strip() == "(" or lines[at - 1].text.endswith(("(", ":")))):
        before = prose.join([lines[at - 1].text, lead]) if runs_on else lead
        name = _inline_name(lead if _is_run_in(lines[at]) else before)
        return Creature(name, None) if name else None
    above = lines[max(0, last_statistics + 1, at - _MOST_LINES_TO_HEADING) : at]
    for line in reversed(above):
        stands_out = line.bold_chars >= len(line.text) or line.size > 1.1 * lines[at].size or line.text.isupper()
        is_label = line is above[-1] and line.text.istitle()
        if (stands_out or is_label) and not _TYPE_LINE.match(line.text) and (name := _heading_name(line.text)):
            return Creature(name, _printed_type(above))
        if _is_run_in(line) and line.block == lines[at].block and (name := _heading_name(line.text[: line.bold_chars])):
            return Creature(name, None)
    return None


def _is_run_in(line: Line) -> bool:
    return line.is_bold and line.bold_chars < len(line.text)


def _printed_type(lines: Sequence[Line]) -> str | None:
    return next((found[1].lower() for line in lines if (found := _TYPE_LINE.match(line.text))), None)


def _heading_name(text: str) -> str:
    if opens_with_number(text):
        return ""  # an area's heading
    name = _uninvert(_ASIDE.sub("", text).strip(" :.*#•"))
    parts = name.lstrip("0123456789d-– ").split() if name[:1].isdecimal() else name.split()
    is_name = all(map(_NAME_WORD.fullmatch, parts)) and not name[:1].islower()
    return _valid_name(parts) if is_name else ""


def _uninvert(name: str) -> str:
    """Turn "Rat, Giant" into "Giant Rat". Any other words after a comma are an epithet, and are dropped."""
    head, _, tail = name.partition(", ")
    return f"{tail} {head}" if token_form(tail) in words("qualifier") else head


def _inline_name(before: str) -> str:
    """The name that ends a text such as "In the pool lurk 2 Mummy Claws (" or "Goblins (4): "."""
    text = _ASIDE.sub("", before).rstrip()
    is_introduced = text.endswith(tuple(_LEADS_TO_STATISTICS))
    parts = _uninvert(text.rstrip(_LEADS_TO_STATISTICS + " ")).split() if text.count(" ") < 3 else None
    parts = parts or text.rstrip(_LEADS_TO_STATISTICS + " ").split()
    start = len(parts)
    while start and _NAME_WORD.fullmatch(parts[start - 1]) and not _ends_name(parts, start - 1):
        start -= 1
    name = parts[start:]
    if name and name[-1][0].isupper():
        while name[0].islower():  # "hungry Ghouls"
            name = name[1:]
        return _valid_name(name) if is_introduced or start == 0 else ""
    opener = parts[start - 1].lower() if start else ""
    is_counted = not opener or _is_opener(opener) or opener[-1].isdecimal()
    return _valid_name(name) if is_introduced and is_counted and len(name) <= 2 else ""


def _ends_name(parts: list[str], at: int) -> bool:
    form = token_form(parts[at])
    if form in LINKS and 0 < at < len(parts) - 1 and parts[at - 1].istitle() and parts[at + 1].istitle():
        return False
    return form in words("filler") or _is_opener(form)


def _is_opener(word: str) -> bool:
    return word in words("article", "definite") or word in NUMBERS["en"]


def _valid_name(parts: list[str]) -> str:
    """The words as a creature's name without its article; empty if they cannot be one."""
    if parts and _is_opener(parts[0].lower()):
        parts = parts[1:]
    name = " ".join(parts)
    forms = name_forms(name)
    is_generic = all(form in words("generic", "filler") for form in forms)
    if is_generic or len(parts) > _MOST_NAME_WORDS or len(name) < 2 or _VITAL_LABEL.fullmatch(parts[-1]):
        return ""
    return "" if forms[-1] in words("object") and "animated" not in forms else name
