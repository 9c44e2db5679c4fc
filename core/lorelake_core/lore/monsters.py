"""A book's monsters, and how many of them stand in an entry."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lorelake_core.documents.model import Document
from lorelake_core.lore.bestiary import Bestiary, Known, built_in
from lorelake_core.lore.counts import Passage
from lorelake_core.lore.creatures import singular_slug
from lorelake_core.lore.mentions import Mention, find_mentions
from lorelake_core.lore.vocabulary import language_of


class Monster(NamedTuple):
    name: str
    slug: str
    creature_type: str | None


def monster_names(document: Document) -> list[str]:
    """The creatures that the book gives statistics for or sets against the party, each once."""
    text = "\n".join(page.text for page in document.pages)
    language = language_of(text)
    mentions = find_mentions(Passage(text, language), built_in(language))
    return list({singular_slug(m.name): m.name for m in mentions if _is_foe(m)}.values())


def _is_foe(mention: Mention) -> bool:
    return not mention.creature.is_everyday_word or mention.is_fighting


class Roster:
    """One book's monsters."""

    def __init__(self, document: Document, names: Iterable[str], own: Mapping[str, Iterable[str]]) -> None:
        self._language = language_of("\n".join(page.text for page in document.pages))
        listed = built_in(self._language)
        self.monsters = {slug: Monster(n, slug, listed.type_of(n)) for n in names if (slug := singular_slug(n))}
        self._bestiary = Bestiary([Known(m.name, m.creature_type) for m in self.monsters.values()], self._language)

    def counts_in(self, text: str) -> dict[str, int | None]:
        counts: dict[str, int | None] = {}
        for mention in find_mentions(Passage(text, self._language), self._bestiary):
            slug = singular_slug(mention.creature.name)
            counts[slug] = counts.get(slug) or (mention.amount.number if mention.amount else None)
        return counts
