"""The generator's record of one question, which is stored beside its map. docs/villages.md lists the fields."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from lorelake_core.maps.villages.model import TILE_PX, Entity, Village
from lorelake_core.maps.villages.prompts import word
from lorelake_core.maps.villages.recipe import GENERATOR_VERSION, Question
from lorelake_core.maps.villages.semantic_map import MAP_TILE_PX, MARGIN_PX

FORMAT_VERSION = 1


def question_record(
    question: Question, seed: int, village: Village, counted: Sequence[Entity], png: bytes, renderer: Mapping[str, Any]
) -> dict[str, Any]:
    width, height = village.columns * TILE_PX, village.rows * TILE_PX
    wording = word(question, width, height)
    boxes = [entity.footprint.in_pixels() for entity in counted]
    return {
        "format_version": FORMAT_VERSION,
        "question_id": question.question_id,
        "split": question.split,
        "task": question.task,
        "target": question.target,
        "side": question.side,
        "territory": question.territory,
        "prompts": wording.prompts,
        "answer": len(counted),
        "counted_ids": [entity.entity_id for entity in counted],
        "boxes": boxes,
        "points": [((x0 + x1) // 2, (y0 + y1) // 2) for x0, y0, x1, y1 in boxes],
        "image": {
            "path": f"../images/{question.question_id}.png",
            "width": width,
            "height": height,
            "sha256": hashlib.sha256(png).hexdigest(),
        },
        "map": {"scale": TILE_PX // MAP_TILE_PX, "margin_px": MARGIN_PX},
        "trace": {
            "seed": seed,
            "index": question.index,
            "scene_seed": question.scene_seed,
            "generator_version": GENERATOR_VERSION,
            "target_name": wording.target_name,
            "total": sum(entity.kind == question.target for entity in village.entities),
            **_scene(village, question.is_winding),
            "prompt": wording.templates,
            "renderer": dict(renderer),
        },
    }


def _scene(village: Village, is_winding: bool) -> dict[str, Any]:
    river = village.river
    return {
        "season": village.season,
        "grid": [village.columns, village.rows],
        "tile_px": TILE_PX,
        "river": {"orientation": river.orientation, "bounds": river.bounds.in_pixels(), "is_winding": is_winding},
        "territories": [{"kind": each.kind, "box": each.bounds.in_pixels()} for each in village.territories],
        "entities": [
            {"id": each.entity_id, "kind": each.kind, "variant": each.variant, "box": each.footprint.in_pixels()}
            for each in village.entities
        ],
    }
