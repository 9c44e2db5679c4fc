"""Updates disputes after corrections. A settled dispute keeps its row and its id, and follows its area."""

from collections.abc import Iterable, Mapping
from typing import Any

from lorelake_core.books.corrections.draft import Area, Draft, Place
from lorelake_core.books.corrections.remedies import Row, missing_keys
from lorelake_core.books.disputes import entry_texts
from lorelake_core.books.keys.key import is_same_key

_AREA_DOUBTS = ("entry_not_printed", "entry_not_on_map", "wrong_page", "key_range")
_PLACE_COLUMNS = ("dungeon_id", "level", "key")


def settle_book(disputes: Iterable[Row], draft: Draft, texts: Mapping[str, str]) -> list[dict[str, Any]]:
    """Move each dispute to where its area now is, and mark it `corrected` if the draft no longer has its fault.

    `texts` are the corrected entries, by area id.
    """
    book = _CorrectedBook(draft, texts)
    return [
        dict(row) | book.current_place(row) | ({"status": "corrected"} if book.has_fixed(row) else {})
        for row in disputes
    ]


class _CorrectedBook:
    def __init__(self, draft: Draft, texts: Mapping[str, str]) -> None:
        self.draft, self.texts = draft, texts
        self.places = draft.places()

    def _read_in(self, dispute: Row) -> list[Area]:
        """The areas that the reader gave to the dispute's level, or to its dungeon if it names no level."""
        return [
            area
            for place, area in self.draft.as_read.items()
            if place.dungeon_id == dispute["dungeon_id"] and dispute["level"] in (None, place.level)
        ]

    def _area(self, dispute: Row) -> Area | None:
        return self.draft.as_read.get(Place(*(dispute[name] for name in _PLACE_COLUMNS)))

    def current_place(self, dispute: Row) -> dict[str, Any]:
        """The dispute's place columns and message, updated for renamed and moved areas."""
        area = self._area(dispute)
        kept = [one for one in self._read_in(dispute) if one in self.places]
        if not kept:
            return {}
        earlier = [one for one in kept if (one.page or 0) <= (dispute["page"] or 0)]
        anchor = area if area in self.places else earlier[-1] if earlier and dispute["key"] else kept[0]
        place = self.places[anchor]._asdict() | ({} if anchor is area else {"key": dispute["key"]})
        columns = {name: value for name, value in place.items() if dispute[name] is not None}
        old_name, name = self.draft.names_as_read[dispute["dungeon_id"]], self.draft.home_of(anchor)[0].name
        if old_name and name and dispute["message"].startswith(old_name) and dispute["kind"] != "sites_run_together":
            columns["message"] = name + dispute["message"].removeprefix(old_name)
        return columns

    def has_fixed(self, dispute: Row) -> bool:
        """Whether the corrections have removed the fault that the dispute reports."""
        kind, area, read = dispute["kind"], self._area(dispute), self._read_in(dispute)
        kept = [one for one in read if one in self.places]
        homes = {self.draft.home_of(one)[0] for one in kept}
        held = [one for dungeon in homes for one in dungeon.areas]
        if read and not kept:
            return True
        if keys := missing_keys(dispute):
            levels = {self.places[one][:2] for one in kept}
            new = [one for one in held if self.places[one][:2] in levels and (one not in read or _is_changed(one))]
            return all(any(is_same_key(one.label, key) for one in new) for key in keys)
        if area and kind in _AREA_DOUBTS:
            return area not in self.places or _is_changed(area)
        if area and kind == "close_call":
            return area not in self.places
        if area and kind in entry_texts.KINDS:
            text = self.texts.get(str(self.places.get(area)), "")
            return area not in self.places or area.text is not None or not entry_texts.text_fault(area.first_name, text)
        if area and kind == "sites_run_together":
            return self._opens_a_list(area)
        if kind == "level_not_printed":
            return len(kept) < len(read) and all(one.at is not None for one in kept)
        if kind == "level_count":
            return [str(len(dungeon.levels)) for dungeon in homes] == [dispute["second_reading"]]
        if kind in ("site_split", "site_not_in_census", "doubtful_site"):
            own = {one for place, one in self.draft.as_read.items() if place.dungeon_id == dispute["dungeon_id"]}
            return len(homes) == 1 and any(one not in own and not one.is_added for one in held)
        if not read and kind in ("site_missing", "rooms_without_areas", "close_call"):
            return any(
                one.is_added and (kind == "rooms_without_areas" or dispute["page"] in one.pages) for one in self.places
            )
        return False

    def _opens_a_list(self, area: Area) -> bool:
        """Whether it has been parted from the area that was read before it."""
        read = list(self.draft.as_read.values())
        earlier = [one for one in read[: read.index(area)] if one in self.places]
        if area not in self.places or not earlier:
            return area not in self.places
        levels = [place[:2] for place in self.draft.as_read]
        was_first = levels.index(levels[read.index(area)]) == read.index(area)
        width = 1 if was_first else 2  # one that opened a level needs a dungeon of its own
        return self.places[area][:width] != self.places[earlier[-1]][:width]


def _is_changed(area: Area) -> bool:
    return area.is_relocated or not is_same_key(area.label, area.first_label)
