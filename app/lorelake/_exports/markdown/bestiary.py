"""A note for each creature, with its statistics and where to meet it in every book."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lorelake._exports.markdown.blocks import BlockWriter
from lorelake._exports.markdown.text import Note, bullets, label, note_names, note_text, section
from lorelake._passages.blocks import passages_of, to_blocks
from lorelake._values import Row
from lorelake._wording import plural
from lorelake_core.books.lore.common_names import common_name

_UNTYPED = "of no known type"


@dataclass
class Creature:
    note: Note
    creature_type: str
    aliases: set[str] = field(default_factory=set)  # its other printed names
    statistics: list[str] = field(default_factory=list)  # blocks of Markdown
    lairs: list[str] = field(default_factory=list)  # a list item for each dungeon
    mentions: list[str] = field(default_factory=list)  # books that name it, but have it in no keyed area

    def text(self) -> str:
        properties = {
            "tags": ["monster"],
            "aliases": sorted(self.aliases),
            "creature_type": label(self.creature_type),
            "dungeons": len(self.lairs),
        }
        blocks = [
            section("Statistics", *self.statistics),
            section("Found in", bullets(self.lairs)),
            section("Also named in", bullets(self.mentions)),
        ]
        return note_text(properties, blocks)


class Bestiary:
    def __init__(self, monsters: Iterable[Row]) -> None:
        """Gather the monsters under their common names. Where books disagree, the commonest spelling and type win."""
        rows = defaultdict(list)
        for monster in monsters:
            rows[_common_name(monster)].append(monster)
        titles = {name: _title(name, rows[name]) for name in sorted(rows)}
        self._creatures = {
            name: Creature(Note(f"Monsters/{file_name}", title), _commonest(rows[name], "creature_type"))
            for (name, title), file_name in zip(titles.items(), note_names(titles.values()), strict=True)
        }

    def add(self, monsters: Iterable[Row], book: Note) -> dict[str, Creature]:
        """Take in one book's names and statistics. Return its creatures by slug."""
        creatures = {}
        for monster in monsters:
            creature = creatures[monster["slug"]] = self._creatures[_common_name(monster)]
            is_alias = monster["name"].casefold() != creature.note.title.casefold()
            if is_alias:
                creature.aliases.add(label(monster["name"]))
            if monster["stat_block"]:
                blocks = to_blocks(passages_of(monster["stat_block"], "stat_block"))
                origin = f"From {book.link()}" + (f", as {label(monster['name'])}:" if is_alias else ":")
                creature.statistics += [origin, *BlockWriter().write(blocks, top_heading=3)]
        return creatures

    def files(self) -> Iterator[tuple[str, str]]:
        by_type = defaultdict(list)
        for creature in self._creatures.values():
            if creature.lairs or creature.mentions:
                yield f"{creature.note.path}.md", creature.text()
                found = f", in {plural(len(creature.lairs), 'dungeon')}" if creature.lairs else ""
                by_type[creature.creature_type or _UNTYPED].append(creature.note.link() + found)
        in_order = sorted(by_type, key=lambda name: (name == _UNTYPED, name))
        sections = [section(label(name.capitalize()), bullets(by_type[name])) for name in in_order]
        yield "Bestiary.md", note_text({"tags": ["index"]}, sections or ["No book names a creature."])


def _common_name(monster: Row) -> str:
    return str(monster["common_name"] or common_name(monster["name"]) or monster["slug"])  # an old lake has none


def _title(name: str, rows: list[Row]) -> str:
    return _commonest([row for row in rows if row["name"].lower() == name], "name") or name[:1].upper() + name[1:]


def _commonest(rows: list[Row], column: str) -> str:
    votes = Counter(row[column] for row in rows if row[column])
    return str(min(votes, key=lambda value: (-votes[value], value), default=""))
