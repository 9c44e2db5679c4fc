"""How sure the reader is of each site of an index."""

from collections import defaultdict, deque
from collections.abc import Iterable

from lorelake_core.books.survey.index import SurveyDungeon
from lorelake_core.books.survey.windows import WindowAnswer


def site_confidences(dungeons: Iterable[SurveyDungeon], answers: Iterable[WindowAnswer]) -> dict[str, float]:
    """The lowest confidence among each site's entries, by its id. Only the layout reader records one."""
    recorded: dict[tuple[str, str, int], deque[float | None]] = defaultdict(deque)
    for answer in answers:
        for entry in answer.evidence.get("entries", ()):
            recorded[entry["key"], entry["name"], entry["page"]].append(entry.get("confidence"))
    lowest: dict[str, float] = {}
    for dungeon in dungeons:
        for area in (area for level in dungeon.levels for area in level.areas):
            same = recorded.get((area.label, area.name, min(area.source_pages, default=0)))
            if same and (confidence := same.popleft()) is not None:
                lowest[dungeon.id] = min(confidence, lowest.get(dungeon.id, confidence))
    return lowest
