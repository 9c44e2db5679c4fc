"""A book's monsters, and how many of them stand in an entry."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from lorelake_core.books.documents.model import Document
from lorelake_core.books.documents.prose import Prose, body_size
from lorelake_core.books.lore.bestiary import built_in
from lorelake_core.books.lore.common_names import common_name
from lorelake_core.books.lore.creatures import Creature, singular_name, singular_slug
from lorelake_core.books.lore.front_matter import rumours
from lorelake_core.books.lore.mentions import Mention, find_mentions
from lorelake_core.books.lore.own_creatures import IGNORE, OwnCreature
from lorelake_core.books.lore.presence import Occupant, occupants_of
from lorelake_core.books.lore.stat_blocks import cited_names, find_stat_blocks
from lorelake_core.books.lore.unlisted_creatures import names_in_bold, names_listed_by_line
from lorelake_core.books.lore.vocabulary import TokenizedText, language_of, words

_SHORT_BOOK_CHARS = 15_000  # three pages or so, which have no room for creatures that play no part
_FEWEST_PLAIN_MENTIONS = 2
_FEWEST_FOR_A_BESTIARY = 3
_LICENCE_TERM = "product identity"  # the Open Game License lists monsters that a book may not use


class Monster(NamedTuple):
    name: str
    slug: str
    creature_type: str | None
    stat_block: str | None
    common_name: str


def monster_names(document: Document) -> list[str]:
    """The creatures that the book gives statistics for or sets against the party, each once."""
    language, text = language_of(document), _running_text(document)
    names = {singular_slug(block.name): block.name for block in find_stat_blocks(document) if block.name}
    names |= {singular_slug(name): name for name in cited_names(text)}
    names |= {singular_slug(name): name for name in names_listed_by_line(document.pages, text) if language == "en"}
    if language == "en":
        names = {singular_slug(name): name for name in names_in_bold(document.pages)} | names
    bestiary = built_in(language).extended(under=[Creature(name, None) for name in names.values()])
    mentions = defaultdict(list)
    for mention in find_mentions(TokenizedText(text, language), bestiary):
        if mention.is_foe and not mention.is_likeness:
            mentions[singular_slug(mention.name)].append(mention)
    # A book that gives its foes statistics names other creatures mostly in passing.
    fewest = 1 if len(text) < _SHORT_BOOK_CHARS and len(names) < _FEWEST_FOR_A_BESTIARY else _FEWEST_PLAIN_MENTIONS
    for slug, found in mentions.items():
        is_counted = any(mention.amount for mention in found)
        # "The rats" after "six giant rats" are those same rats.
        # A bare rank is hardly a name: in a goblin lair, "the guards" are goblins.
        is_rank = slug in words("rank")
        is_short_form = (is_rank or not is_counted) and any(other.endswith(f"-{slug}") for other in (*mentions, *names))
        is_only_a_type = slug == "undead" or (is_rank and not is_counted and slug in words("underling"))
        if not (is_short_form or is_only_a_type) and (
            is_counted or len(found) >= fewest or any(mention.is_fighting for mention in found)
        ):
            names.setdefault(slug, _full_name(found))
    return [singular_name(name) for name in names.values()]


def _full_name(mentions: list[Mention]) -> str:
    """The creature's name, with the word that usually stands before it: "salt mummy"."""
    word, times = Counter(mention.word_before for mention in mentions).most_common(1)[0]
    is_part = word and " " not in mentions[0].name and times >= _FEWEST_PLAIN_MENTIONS and 2 * times > len(mentions)
    return f"{word} {mentions[0].name}".lower() if is_part else mentions[0].name.lower()


def _running_text(document: Document) -> str:
    """The book's text without the licence, and without rumours, which may be false."""
    found = Prose(document).paragraphs_on(document.pages)
    hearsay = rumours(found, body_size(document.pages))
    return "\n".join(text for text, _ in found if text not in hearsay and _LICENCE_TERM not in text.lower())


class Roster:
    """One book's monsters: those that its reader named, and those of the user's own list that it mentions."""

    def __init__(self, document: Document, names: Iterable[str], own: Sequence[OwnCreature] = ()) -> None:
        language = language_of(document)
        ignored = {singular_slug(creature.name) for creature in own if creature.creature_type == IGNORE}
        added = [Creature(one.name, one.creature_type) for one in own if one.creature_type != IGNORE]
        self.stat_blocks = list(find_stat_blocks(document))
        printed = [
            Creature(block.name, block.creature_type)
            for block in self.stat_blocks
            if block.creature_type and block.name
        ]
        statistics = {singular_slug(block.name): block.text for block in reversed(self.stat_blocks) if block.text}
        types = built_in(language).extended(over=[*printed, *added])
        if added:
            mentions = find_mentions(TokenizedText(_running_text(document), language), types)
            names = [
                *names,
                *(
                    singular_name(mention.name)
                    for mention in mentions
                    if mention.creature in added and not mention.is_likeness
                ),
            ]
        self.monsters: dict[str, Monster] = {}
        for name in names:
            if (slug := singular_slug(name)) and slug not in ignored:
                monster = Monster(name, slug, types.type_of(name), statistics.get(slug), common_name(name))
                self.monsters.setdefault(slug, monster)
        named = [Creature(monster.name, monster.creature_type) for monster in self.monsters.values()]
        # Under the list, so that its everyday words stay marked as such.
        self._bestiary = built_in(language).extended(over=added, under=named)
        self._ignored = ignored

    def occupants(self, entry: str) -> dict[str, Occupant]:
        """The monsters that the entry names, by slug."""
        if not self.monsters:
            return {}
        text = TokenizedText(entry, self._bestiary.language, is_keyed=True)
        mentions: dict[str, list[Mention]] = defaultdict(list)
        for mention in find_mentions(text, self._bestiary):
            if slug := self._slug_of(mention, mentions):
                mentions[slug].append(mention)
        return occupants_of(text, mentions)

    def _slug_of(self, mention: Mention, earlier: Collection[str]) -> str | None:
        """The monster that a mention stands for, given those that its entry has named so far."""
        printed, kind = singular_slug(mention.name), singular_slug(mention.creature.name)
        if printed in self._ignored or not mention.is_foe:
            return None
        # "The rats" after "six giant rats" are those same rats.
        fuller = next((slug for slug in earlier if slug.endswith(f"-{printed}")), None)
        if fuller and not (mention.amount or mention.has_statistics or printed in earlier):
            return fuller
        if known := next((slug for slug in (printed, kind) if slug in self.monsters), None):
            return known
        kinds = [slug for slug in self.monsters if slug.endswith(f"-{printed}")]
        return kinds[0] if len(kinds) == 1 and printed not in words("rank") else None
