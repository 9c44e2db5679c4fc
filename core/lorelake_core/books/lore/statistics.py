"""Recognises printed statistics, and finds where a block of them ends."""

import re
from collections.abc import Sequence

from lorelake_core.books.documents.model import Line
from lorelake_core.books.keys.printed import opens_with_number
from lorelake_core.books.lore.bestiary import name_forms
from lorelake_core.books.lore.vocabulary import words

# A statistic is a label beside a number. Every game has one for toughness or armour, and prints it with others.
_VITAL = (
    r"AC|HD|HP|hp|Hp|Armou?r Class|Hit Dice|Hit Points|STAMINA|Stamina|CA|PV|pv|DV|PG|PF|RK|TP|TW|LeP|"
    r"Classe d.armure|Points de vie|Rüstungsklasse|Trefferpunkte|Clase de [aA]rmadura|Puntos de [gG]olpe|"
    r"Classe (?:de )?Arma[dt]ura|Punti Ferita|Pontos de Vida"
)
_OTHER = (
    r"MV|Mv|ML|THAC0|Att?k?|ATK|AT|Init|Morale|MORALE|Armou?r|Move|Speed|"
    r"STR|DEX|WIL|SKILL|Skill|Save|SV|Dam|Dmg|DMG|Damage|LV|BW|FUE|FOR|DES|VOL"
)
STATISTIC = re.compile(
    rf"(?=[A-Zhpd\d])\b(?:({_VITAL}|{_OTHER})[:.]? ?[-+]?\(?[dD]?\d|"
    r"(?:\d*[dD])?\d+ ?(HP|hp|HD|AC|PV|Armou?r|STR|DEX|WIL|FOR|VOL|XP(?= ea))\b|AL:? [LNC][GNE]?\b)"
)
VITAL_LABEL = re.compile(_VITAL)
# "Medium undead, chaotic evil", and Pathfinder's "CE Medium undead".
TYPE_LINE = re.compile(
    r"(?:[LNC][GNE]? )?(?:tiny|small|medium|large|huge|gargantuan)(?: or small)? (?:swarm of \w+ )?(aberration|beast|"
    r"celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead)s?(?:$|,| \()",
    re.IGNORECASE,
)
# Pathfinder prints the rating beside the name, far above the statistics.
RATED_HEADING = re.compile(r"(.*?) ?\b(?:CREATURE [-–]?\d+|Creature [-–]?\d+|CR \d+(?:/\d)?)$")
_BULLETS = "•◦▪▸-– "
_LINES_TO_OPEN = 3

_FEWEST_STATISTICS = 2
_ABILITY_ROW = re.compile(r"(?:[A-ZÄÖÜ]{3}\b\W*)+$")
_FIGURES = re.compile(r"[\W\d]*\d[\W\d]*$")
_ABILITY_SCORE = re.compile(r"\d ?\([-+–−]\d+\)")
_TRAIT = re.compile(r"[A-ZÀ-Ý][\w'’-]+(?: [\w'’-]+){0,3}(?: \([^()]*\))?[.:] ")
_LABELLED = re.compile(r"[A-ZÀ-Ý]\w+(?: \w+)?: ")
_SPELL_LIST = re.compile(r"\d(?:st|nd|rd|th|/day)\b")
_LINES_TO_ABILITIES = 12
_MOST_LINES = 120
_SAME_SIZE_PT = 0.7


def opens_a_block(lines: Sequence[Line], at: int) -> bool:
    """Whether statistics of several kinds, one of them for toughness or armour, start on this line."""
    text = " ".join(line.text for line in lines[at : at + _LINES_TO_OPEN])
    labels = {before or after for before, after in STATISTIC.findall(text)} - {""}
    return len(labels) >= _FEWEST_STATISTICS and any(map(VITAL_LABEL.fullmatch, labels))


def has_ability_scores(lines: Sequence[Line], at: int) -> bool:
    return any(_ABILITY_SCORE.search(line.text) for line in lines[at : at + _LINES_TO_ABILITIES])


def is_field(text: str) -> bool:
    """Whether the line opens with a statistic's label, or is a row of abilities or of figures."""
    text = text.lstrip(_BULLETS)
    if STATISTIC.match(text) or _ABILITY_ROW.match(text) or _FIGURES.match(text):
        return True
    return text[:1].isupper() and not words("field").isdisjoint(name_forms(text.partition(" ")[0]))


def is_labelled(text: str) -> bool:
    """Whether the line is a label and its value, as in "Wants: food"."""
    return bool(_LABELLED.match(text))


def end_of_short_block(lines: Sequence[Line], at: int) -> int:
    """The index after an old-school stat line that starts here, with its wrapped lines and rows of hit points."""
    for end in range(at + 1, min(len(lines), at + _MOST_LINES)):
        line, above = lines[end], lines[end - 1]
        found = STATISTIC.search(line.text)
        is_wrapped = line.block == above.block and not above.text.endswith(".")
        is_named = found and ":" in line.text[: found.start()] and not line.text[:1].islower()
        if is_named and opens_a_block(lines, end) and VITAL_LABEL.search(line.text):
            return end
        if line.size > lines[at].size + _SAME_SIZE_PT:
            return end
        if is_wrapped and (found or above.text.endswith((",", ";", "-")) or not line.text[:1].isupper()):
            if not found and (line.is_bold or line.text[0] in _BULLETS) and not above.is_bold:
                return end
        elif not _adds_a_field(line, lines[at:end]):
            return end
    return min(len(lines), at + _MOST_LINES)


def _adds_a_field(line: Line, block: Sequence[Line]) -> bool:
    if _FIGURES.match(line.text):  # a bare number could be an area's key
        return " " in line.text and not line.is_bold
    # "6 HP, 1 Armour" under "9 HP, 2 Armour" is the next creature.
    labels = set(STATISTIC.findall(line.text))
    is_repeat = len(labels & set(STATISTIC.findall(block[0].text))) >= _FEWEST_STATISTICS
    return is_field(line.text) and not is_repeat and bool(labels or is_labelled(line.text))


def end_of_long_block(lines: Sequence[Line], at: int) -> int:
    """The index after a block with traits and actions, whose statistics start here."""
    size, follows_heading = lines[at].size, False
    for end in range(at + 1, min(len(lines), at + _MOST_LINES)):
        line = lines[end]
        forms = name_forms(line.text) if line.text.count(" ") < 3 else ()
        if forms and line.text[0].isupper() and words("block_heading").issuperset(forms):
            follows_heading = True
            continue
        if RATED_HEADING.match(line.text) or (end + 1 < len(lines) and TYPE_LINE.match(lines[end + 1].text)):
            return end
        if line.size > size + _SAME_SIZE_PT and not is_field(line.text):
            return end
        if not (follows_heading or line.block == lines[end - 1].block or _continues_long_block(line)):
            return end
        follows_heading = False
    return min(len(lines), at + _MOST_LINES)


def _continues_long_block(line: Line) -> bool:
    """Whether a paragraph that opens with this line is a field, a trait, an action or the rest of one."""
    text = line.text.lstrip(_BULLETS)
    if is_field(text) or text[:1].islower() or _SPELL_LIST.match(text):
        return True
    if opens_with_number(text) or words("room_note").intersection(name_forms(text)[:1]):
        return False
    is_run_in = line.lead_chars < len(line.text) and (line.is_bold or line.is_italic)
    return is_run_in or bool(_TRAIT.match(text))
