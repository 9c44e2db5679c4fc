"""One question's files, made in memory."""

from typing import NamedTuple

from lorelake_core.maps.villages.art import draw_village
from lorelake_core.maps.villages.planning import possible_villages
from lorelake_core.maps.villages.recipe import Recipe
from lorelake_core.maps.villages.record import question_record
from lorelake_core.maps.villages.semantic_map import map_png
from lorelake_core.maps.villages.witnesses import witnesses
from lorelake_core.saving.json_text import json_text


class QuestionFiles(NamedTuple):
    question_id: str
    picture: bytes
    record: bytes
    semantic_map: bytes


def make_question(recipe: Recipe, index: int) -> QuestionFiles:
    question = recipe.question(index)
    for village in possible_villages(question):
        counted = witnesses(village, question)
        picture = draw_village(village, counted)
        if not picture.hidden_ids:
            record = question_record(question, recipe.seed, village, counted, picture.png, picture.renderer)
            return QuestionFiles(question.question_id, picture.png, json_text(record).encode(), map_png(village))
    raise RuntimeError(f"No village shows the answer to {question}")
