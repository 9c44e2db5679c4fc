"""A note for each creature, with where to meet it in every book."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from lorelake._exports.markdown.text import Note, bullets, label, note_names, note_text, section
from lorelake._values import Row
from lorelake._wording import plural

_UNTYPED = "of no known type"


class Bestiary:
    def __init__(self, monsters: Iterable[Row]) -> None:
        """Name and type each creature. Where books disagree, the commonest spelling and type win."""
        rows = defaultdict(list)
        for monster in monsters:
            rows[monster["slug"]].append(monster)
        names = {slug: _commonest(rows[slug], "name") or slug for slug in sorted(rows)}
        self.notes = {
            slug: Note(f"Monsters/{file_name}", name)
            for (slug, name), file_name in zip(names.items(), note_names(names.values()), strict=True)
        }
        self._types = {slug: _commonest(rows[slug], "creature_type") for slug in names}
        self.lairs: defaultdict[str, list[str]] = defaultdict(list)  # by slug: a list item for each dungeon
        self.mentions: defaultdict[str, list[str]] = defaultdict(list)  # books that name it, but in no keyed area

    def files(self) -> Iterator[tuple[str, str]]:
        by_type = defaultdict(list)
        for slug, note in self.notes.items():
            lairs, mentions, creature_type = self.lairs[slug], self.mentions[slug], self._types[slug]
            if not lairs and not mentions:
                continue
            properties = {"tags": ["monster"], "creature_type": label(creature_type), "dungeons": len(lairs)}
            blocks = [section("Found in", bullets(lairs)), section("Named outside the key in", bullets(mentions))]
            yield f"{note.path}.md", note_text(properties, blocks)
            found = f", in {plural(len(lairs), 'dungeon')}" if lairs else ""
            by_type[creature_type or _UNTYPED].append(note.link() + found)
        in_order = sorted(by_type, key=lambda name: (name == _UNTYPED, name))
        sections = [section(label(name.capitalize()), bullets(by_type[name])) for name in in_order]
        yield "Bestiary.md", note_text({"tags": ["index"]}, sections or ["No book names a creature."])


def _commonest(rows: list[Row], column: str) -> str:
    votes = Counter(row[column] for row in rows if row[column])
    return str(min(votes, key=lambda value: (-votes[value], value), default=""))
