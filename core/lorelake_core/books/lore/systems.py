"""Which game a book is written for."""

import re
from collections import Counter

from lorelake_core.books.documents.model import Document

# Each system with the names that books call it by, in lower case.
_NAMES = {
    "D&D 5e": "5e|5th edition|fifth edition|d&d 5|dnd5e|d&d5|dd5|srd 5.1|system reference document 5|5e édition",
    "D&D 4e": "d&d 4e|d&d 4th edition|dungeons & dragons 4th edition",
    "D&D 3.5": "d&d 3.5|3.5 edition|3.5e|d20 system",
    "AD&D": "ad&d|advanced dungeons & dragons|advanced dungeons and dragons",
    "B/X": "b/x|becmi|basic/expert",
    "Pathfinder 2e": "pathfinder 2e|pathfinder second edition|pathfinder 2nd edition|pf2|pf2e",
    "Pathfinder": "pathfinder|pfrpg",
    "Starfinder": "starfinder",
    "Old-School Essentials": "old-school essentials|old school essentials",
    "Basic Fantasy": "basic fantasy|bfrpg",
    "Labyrinth Lord": "labyrinth lord",
    "Swords & Wizardry": "swords & wizardry|swords and wizardry",
    "OSRIC": "osric",
    "Lamentations of the Flame Princess": "lamentations of the flame princess|lotfp",
    "Castles & Crusades": "castles & crusades|castles and crusades",
    "Dungeon Crawl Classics": "dungeon crawl classics|dcc rpg|dcc",
    "Shadowdark": "shadowdark",
    "Mörk Borg": "mörk borg|mork borg",
    "Into the Odd": "into the odd",
    "Mausritter": "mausritter",
    "The Black Hack": "black hack",
    "Dungeon World": "dungeon world",
    "Dungeonslayers": "dungeonslayers",
    "Das Schwarze Auge": "das schwarze auge|the dark eye",
    "Tunnels & Trolls": "tunnels & trolls|tunnels and trolls",
    "Savage Worlds": "savage worlds",
    "Call of Cthulhu": "call of cthulhu",
    "Warhammer Fantasy": "warhammer fantasy|wfrp",
    "Forbidden Lands": "forbidden lands",
    "Dragonbane": "dragonbane",
    "13th Age": "13th age",
    "GURPS": "gurps",
    "RuneQuest": "runequest",
}
# These are everyday words too, so they count only in a phrase such as "an adventure for Cairn".
_EVERYDAY_NAMES = ("Cairn", "Knave", "Troika", "Mothership", "Traveller", "OSE")
_EVERYDAY_PHRASES = ("for {}", "compatible with {}", "{} rpg", "{} adventure", "{} rules", "{} 2e", "{}rpg")
_ALIASES = {"OSE": "Old-School Essentials"}
# These name a family of games, and count only when no one game is named.
_FAMILIES = {"OSR": "osr|old school renaissance", "D&D": "d&d|dungeons & dragons|dungeons and dragons|dnd"}

# A book names its game on the cover, in the credits or in the licence at the back.
_FIRST_PAGES, _LAST_PAGES = 4, 2
_GAME_SUFFIX = re.compile(r" (?:rpg|role-? ?playing game|compatible)$")
# "5e" is also an area's key, and French for "5th".
_KEY_OR_ORDINAL = re.compile(r"(?:(?<=area )|(?<=room ))5e\b|\b5e(?=[.:)] | niveau| étage)")


def game_system(document: Document) -> str | None:
    """The game that the book names most often, or None."""
    pages = document.pages[:_FIRST_PAGES] + document.pages[_FIRST_PAGES:][-_LAST_PAGES:]
    text = " ".join(" ".join([document.metadata_title, *(page.text for page in pages)]).lower().split())
    if " 5e" in text:
        text = _KEY_OR_ORDINAL.sub("", text)
    named = _count(text, _NAMES)
    for name in _EVERYDAY_NAMES:
        if name.lower() in text:
            phrases = "|".join(phrase.format(name.lower()) for phrase in _EVERYDAY_PHRASES)
            named += _count(text, {_ALIASES.get(name, name): phrases})
    if named["Pathfinder 2e"]:
        named["Pathfinder 2e"] += named.pop("Pathfinder", 0)
    return next((system for system, _ in (named or _count(text, _FAMILIES)).most_common(1)), None)


def _count(text: str, systems: dict[str, str]) -> Counter[str]:
    found: Counter[str] = Counter()
    for system, names in systems.items():
        for name in names.split("|"):
            if name in text:
                # The look-behind follows the name, so that the search can skip ahead to it.
                found[system] += len(re.findall(rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)", text))
    return +found


def is_name_of_a_game(text: str) -> bool:
    """Whether the text is only a game's name, which covers often set larger than their title."""
    name = _GAME_SUFFIX.sub("", text.lower().strip(" ®™"))
    return any(name in names.split("|") for names in (_NAMES | _FAMILIES).values())
