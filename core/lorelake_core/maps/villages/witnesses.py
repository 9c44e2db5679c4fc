"""The generator's own count, made from the finished plan."""

from lorelake_core.maps.villages.model import Box, Entity, Village
from lorelake_core.maps.villages.recipe import ON_PATH, Question


def witnesses(village: Village, question: Question) -> list[Entity]:
    targets = [entity for entity in village.entities if entity.kind == question.target]
    if question.task == ON_PATH:
        return [entity for entity in targets if (entity.footprint.x0, entity.footprint.y0) in village.paths]
    region = _region(village, question)
    return [entity for entity in targets if _holds(region, entity.footprint)]


def _region(village: Village, question: Question) -> Box:
    if question.territory:
        return next(each.bounds for each in village.territories if each.kind == question.territory)
    whole, river = Box(0, 0, village.columns, village.rows), village.river.bounds
    return {
        None: whole,
        "left": whole._replace(x1=river.x0),
        "right": whole._replace(x0=river.x1),
        "above": whole._replace(y1=river.y0),
        "below": whole._replace(y0=river.y1),
    }[question.side]


def _holds(outer: Box, inner: Box) -> bool:
    return outer.x0 <= inner.x0 and outer.y0 <= inner.y0 and inner.x1 <= outer.x1 and inner.y1 <= outer.y1
