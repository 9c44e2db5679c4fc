"""Makes one question's files in memory: its picture, its semantic map, and its record with the prompts."""

import hashlib
import io
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from lorelake_core.maps.scenes.catalog import OBJECT, TERRAIN
from lorelake_core.maps.scenes.record import FORMAT_VERSION
from lorelake_core.maps.villages.art.picture import draw_village
from lorelake_core.maps.villages.model import GROUNDS, KINDS, TILE_PX, Box, Entity, Village
from lorelake_core.maps.villages.planning import possible_villages
from lorelake_core.maps.villages.recipe import GENERATOR_VERSION, ON_PATH, Question, Recipe
from lorelake_core.maps.villages.tiles import tiles_of_box
from lorelake_core.saving.json_text import json_text

MAP_TILE_PX = 16
# Ground left showing round each object. It keeps neighbours apart, and tells what the object stands on.
MARGIN_PX = 2

_ROLES = {"river": "river", "path": "path", "orchard": "territory", "cemetery": "territory"}
_COLOURS = GROUNDS | {name: kind.hex for name, kind in KINDS.items()}
_LABELS = {name: label for label, name in enumerate(_COLOURS)}
_PALETTE = b"".join(bytes.fromhex(colour[1:]) for colour in _COLOURS.values())


class QuestionFiles(NamedTuple):
    question_id: str
    picture: bytes
    record: bytes
    semantic_map: bytes


def make_question(recipe: Recipe, index: int) -> QuestionFiles:
    size = 2 if recipe.pairs else 1
    first = index - index % size
    return _make_together(recipe.seed, tuple(map(recipe.question, range(first, first + size))))[index - first]


@lru_cache(maxsize=1)  # the second of a pair is asked for next
def _make_together(seed: int, questions: tuple[Question, ...]) -> list[QuestionFiles]:
    for villages in possible_villages(questions[0]):
        made = [_files(question, seed, village) for question, village in zip(questions, villages, strict=True)]
        if all(made):
            return list(filter(None, made))
    raise RuntimeError(f"No village shows the answer to {questions[0]}")


def _files(question: Question, seed: int, village: Village) -> QuestionFiles | None:
    """None if the picture hides something that is counted."""
    counted = counted_entities(village, question)
    picture = draw_village(village, counted)
    if picture.hidden_ids:
        return None
    record = question_record(question, seed, village, counted, picture.png, picture.renderer)
    return QuestionFiles(question.question_id, picture.png, json_text(record).encode(), map_png(village))


def counted_entities(village: Village, question: Question) -> list[Entity]:
    """Return the entities that answer the question: the generator's own count, made from the finished village."""
    targets = [entity for entity in village.entities if entity.kind == question.target]
    if question.task == ON_PATH:
        return [entity for entity in targets if (entity.footprint.x0, entity.footprint.y0) in village.paths]
    region = tiles_of_box(_region(village, question))
    return [entity for entity in targets if not tiles_of_box(entity.footprint) & ~region]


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


def catalog_text() -> str:
    classes = [
        {"name": name, "hex": colour, "intent_type": TERRAIN if name in GROUNDS else OBJECT}
        | ({"role": _ROLES[name]} if name in _ROLES else {})
        for name, colour in _COLOURS.items()
    ]
    return json_text({"classes": classes})


def map_png(village: Village) -> bytes:
    """Paint the village as a semantic map, from whose pixels alone every question can be answered again."""
    ground = np.full((village.rows, village.columns), _LABELS["grass"], np.uint8)
    for name, tiles in (("path", village.paths), ("river", village.river.tiles)):
        for x, y in tiles:
            ground[y, x] = _LABELS[name]
    covers = [(each.kind, each.bounds) for each in village.territories]
    covers += [("path", each.footprint) for each in village.entities if each.kind == "bridge"]
    for name, (x0, y0, x1, y1) in covers:
        ground[y0:y1, x0:x1] = _LABELS[name]
    labels = ground.repeat(MAP_TILE_PX, axis=1).repeat(MAP_TILE_PX, axis=0)
    for entity in village.entities:
        x0, y0, x1, y1 = entity.footprint.in_pixels(MAP_TILE_PX, MARGIN_PX)
        labels[y0:y1, x0:x1] = _LABELS[entity.kind]
    image, file = Image.fromarray(labels), io.BytesIO()
    image.putpalette(_PALETTE)
    image.save(file, "PNG")
    return file.getvalue()


@cache
def _templates() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))


def word_question(question: Question, width_px: int, height_px: int) -> tuple[dict[str, str], dict[str, Any]]:
    """Word a question from prompts.toml. Return its prompts by what the reply must hold, and the templates chosen."""
    bundle, rng = _templates(), question.rng("prompt")
    target, place = bundle["targets"][question.target], question.side or question.territory
    choices = {
        "scene": bundle["scenes"],
        "question": bundle["questions"][question.task],
        "place": bundle["places"][place] if place else [""],
        "instruction": bundle["instructions"],
    }
    numbers = {part: rng.randrange(len(templates)) for part, templates in choices.items()}
    scene, asking, where, instruction = (choices[part][number] for part, number in numbers.items())
    sentence = Template(asking).substitute(things=target["name"], where=where)
    opening = f"{scene} {sentence} {target['rule']}\n"
    prompts = {"answer_only": opening + instruction["answer"]}
    for suffix, unit in (("", "pixels"), ("_1000", "thousandths")):
        scale = Template(bundle["scales"][unit]).substitute(width=width_px, height=height_px)
        for name, words in bundle["annotations"].items():
            prompts[name + suffix] = opening + Template(instruction["annotation"]).substitute(words, scale=scale)
    return prompts, {"bundle": bundle["bundle"], **numbers, "sentence": sentence}


def question_record(
    question: Question, seed: int, village: Village, counted: Sequence[Entity], png: bytes, renderer: Mapping[str, Any]
) -> dict[str, Any]:
    """Build the record that is stored beside a question's map. docs/villages.md lists its fields."""
    width, height = village.columns * TILE_PX, village.rows * TILE_PX
    prompts, templates = word_question(question, width, height)
    river, is_winding = village.river, question.is_winding
    boxes = [entity.footprint.in_pixels() for entity in counted]
    extras = {"pair_id": question.pair_id, "difficulty_bin": question.difficulty_bin}
    return {
        "format_version": FORMAT_VERSION,
        "question_id": question.question_id,
        "split": question.split,
        **{name: value for name, value in extras.items() if value},
        "task": question.task,
        "target": question.target,
        "side": question.side,
        "territory": question.territory,
        "prompts": prompts,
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
            "target_name": _templates()["targets"][question.target]["name"],
            "total": sum(entity.kind == question.target for entity in village.entities),
            "season": village.season,
            "grid": [village.columns, village.rows],
            "tile_px": TILE_PX,
            "river": {"orientation": river.orientation, "bounds": river.bounds.in_pixels(), "is_winding": is_winding},
            "territories": [{"kind": each.kind, "box": each.bounds.in_pixels()} for each in village.territories],
            "entities": [
                {"id": each.entity_id, "kind": each.kind, "variant": each.variant, "box": each.footprint.in_pixels()}
                for each in village.entities
            ],
            "prompt": templates,
            "renderer": dict(renderer),
        },
    }
