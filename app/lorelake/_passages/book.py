"""Arranges a whole book's passages round its key."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile

from lorelake._passages.blocks import Block, Paragraph, Run, passages_of, to_blocks
from lorelake._values import Row
from lorelake._wording import area_heading, entry_body, printed_key
from lorelake_core.books.keys.key import KEY_WORD
from lorelake_core.books.keys.references import Place, References, Standpoint
from lorelake_core.text.folding import fold_phrase

_AFTER_NAME = re.compile(r"[\s.:,;)–—-]*")
_JOINING_WORD = re.compile(rf"{KEY_WORD}|and|et|und|to|n[or]")

# Where passages outside the key stand: `opening` or `closing` of the book, `before` or `after` a dungeon, or
# `above` an area; and that dungeon's or area's id.
_Slot = tuple[str, str]


@dataclass
class BookText:
    """A book's text, in which each passage has one place. Nothing is worked out until it is asked for."""

    dungeons: list[Row]
    areas: list[Row]
    passages: list[Row]  # in reading order

    def opening(self) -> list[Block]:
        """What stands before the first key; all of a book that has none."""
        return self._outside(("opening", ""), self._whole_book)

    def closing(self) -> list[Block]:
        return self._outside(("closing", ""), self._whole_book)

    def before(self, dungeon_id: str) -> list[Block]:
        return self._outside(("before", dungeon_id), Standpoint(dungeon_id))

    def after(self, dungeon_id: str) -> list[Block]:
        return self._outside(("after", dungeon_id), Standpoint(dungeon_id))

    def above(self, area_id: str) -> list[Block]:
        """What stands between this area's entry and the one before it, such as a level's introduction."""
        return self._outside(("above", area_id), self._standpoint(area_id)._replace(area_id=None))

    def entry(self, area_id: str) -> list[Block]:
        """An area's text without its key and name. An area that shares another's entry refers to that one."""
        area, owner = self._areas[area_id], self._areas[self.owner(area_id)]
        if owner is not area:
            link = Run(area_heading(printed_key(owner), owner["name"]), area_id=owner["area_id"])
            return [Block("prose", [Paragraph([Run("Described with ", is_italic=True), link, Run(".")])])]
        return to_blocks(self._body(area), partial(self._references.find, here=self._standpoint(area_id)))

    def owner(self, area_id: str) -> str:
        """The area whose entry describes this one: itself, unless they share a heading such as `5-6. Cells`."""
        sharers = [] if area_id in self._entries else self._sharers(self._areas[area_id])
        return next((other["area_id"] for other in sharers if other["area_id"] in self._entries), area_id)

    def heading_position(self, area_id: str) -> int | None:
        """The position of the area's first passage, if `entry` leaves it out."""
        own = self._entries.get(area_id)
        return own[0]["position"] if own and self._heading_length(own[0]) >= len(own[0]["text"]) else None

    def statistics_elsewhere(self, area_id: str, monster: Row) -> list[Block]:
        """A creature's stat block, unless the area's entry prints it, or another for that creature."""
        text, name = monster["stat_block"] or "", fold_phrase(monster["name"])
        entry = self._entries.get(self.owner(area_id), [])
        is_here = fold_phrase(text.rpartition("\n")[2]) in fold_phrase(self._areas[area_id]["text"] or "") or any(
            passage["kind"] == "stat_block" and name in fold_phrase(passage["text"]) for passage in entry
        )
        return [] if is_here else to_blocks(passages_of(text, "stat_block"))

    def _outside(self, slot: _Slot, here: Standpoint) -> list[Block]:
        return to_blocks(self._slots.get(slot, []), partial(self._references.find, here=here))

    def _body(self, area: Row) -> list[Row]:
        own = self._entries.get(area["area_id"])
        if not own:
            return passages_of(entry_body(area["text"] or "", printed_key(area), area["name"]))
        first, *others = own
        skip = self._heading_length(first)
        if skip >= len(first["text"]):
            return others
        return [first | {"skip": skip, "kind": "prose" if first["kind"] == "heading" else first["kind"]}, *others]

    def _heading_length(self, first: Row) -> int:
        """How many characters at the start of an area's first passage only repeat its key and name."""
        area, text = self._areas[first["area_id"]], first["text"]
        if first["kind"] == "heading":
            labels = " ".join(f"{printed_key(one)} {one['name']}" for one in self._sharers(area))
            known = set(fold_phrase(labels).split())

            def says_more(words: str) -> bool:
                return any(not _JOINING_WORD.fullmatch(word) for word in set(fold_phrase(words).split()) - known)

            if not says_more(text):
                return len(text)
            name = area["name"] and re.search(rf"{re.escape(area['name'])}(?!\w){_AFTER_NAME.pattern}", text, re.I)
            if name and not says_more(text[: name.start()]) and not text[name.end() :][:1].islower():
                return int(name.end())
        return len(text) - len(entry_body(text, printed_key(area), area["name"]))

    def _sharers(self, area: Row) -> list[Row]:
        """The areas under this one's heading, with itself."""
        return self._by_heading[_heading_place(area)]

    def _standpoint(self, area_id: str) -> Standpoint:
        return Standpoint(self._areas[area_id]["dungeon_id"], self._areas[area_id]["level"], area_id)

    @property
    def _whole_book(self) -> Standpoint:
        return Standpoint(self.dungeons[0]["dungeon_id"] if len(self.dungeons) == 1 else None)

    @cached_property
    def _areas(self) -> dict[str, Row]:
        return {area["area_id"]: area for area in self.areas}

    @cached_property
    def _by_heading(self) -> dict[object, list[Row]]:
        areas = defaultdict(list)
        for area in self.areas:
            areas[_heading_place(area)].append(area)
        return areas

    @cached_property
    def _references(self) -> References:
        return References(
            Place(area["area_id"], area["dungeon_id"], area["level"], printed_key(area), area["name"])
            for area in self.areas
        )

    @cached_property
    def _entries(self) -> dict[str, list[Row]]:
        entries: dict[str, list[Row]] = {}
        for passage in self.passages:
            if passage["area_id"] in self._areas:
                entries.setdefault(passage["area_id"], []).append(passage)
        return entries

    @cached_property
    def _slots(self) -> dict[_Slot, list[Row]]:
        """Give each stretch of passages outside the key to the entry or the dungeon that it leads up to."""
        slots: defaultdict[_Slot, list[Row]] = defaultdict(list)
        names = {dungeon["dungeon_id"]: dungeon["name"] for dungeon in self.dungeons}
        stretch: list[Row] = []
        last = None  # the dungeon of the last entry
        for passage in self.passages:
            area = self._areas.get(passage["area_id"])
            if area is None:
                stretch.append(passage)
            elif passage is self._entries[area["area_id"]][0]:
                dungeon_id = area["dungeon_id"]
                if dungeon_id in names:
                    name = names.pop(dungeon_id)
                    start = _introduction_start(stretch, name) if len(self.dungeons) > 1 else None
                    start = (0 if last else len(stretch)) if start is None else start
                    slots[("after", last) if last else ("opening", "")] += stretch[:start]
                    slots["before", dungeon_id] = stretch[start:]
                else:
                    slots["above", area["area_id"]] = stretch
                stretch, last = [], dungeon_id
        slots["closing" if last else "opening", ""] += stretch
        return slots


def _heading_place(area: Row) -> object:
    return (*area["source_pages"][:1], *area["box"]) if area["box"] else area["area_id"]


def _introduction_start(passages: list[Row], name: str) -> int | None:
    """The index of the last heading that names the dungeon."""
    wanted = f" {fold_phrase(name)} "
    headings = (at for at, passage in enumerate(passages) if passage["kind"] == "heading")
    return max((at for at in headings if wanted in f" {fold_phrase(passages[at]['text'])} "), default=None)


def without_title(blocks: list[Block], *titles: str) -> list[Block]:
    """The blocks, with the first headings made labels, which are not shown, if they only repeat one of the titles."""
    headings = list(takewhile(lambda block: block.kind == "heading", shown(blocks)))
    for count in range(len(headings), 0, -1):
        if fold_phrase(" ".join(block.text for block in headings[:count])) in map(fold_phrase, titles):
            end = blocks.index(headings[count - 1]) + 1
            return [block._replace(kind="label") for block in blocks[:end]] + blocks[end:]
    return blocks


def shown(blocks: list[Block]) -> list[Block]:
    """The blocks of running text, without the words on maps and pictures."""
    return [block for block in blocks if block.kind != "label"]
