"""Words a question from the templates in prompts.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from lorelake_core.maps.villages.recipe import Question


class Wording(NamedTuple):
    prompts: dict[str, str]  # keyed by what the reply must hold
    target_name: str
    templates: dict[str, str | int]  # the templates that were chosen, and the bare question that they gave


@cache
def _bundle() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))


def word(question: Question, width_px: int, height_px: int) -> Wording:
    bundle, chance = _bundle(), question.chance("prompt")
    target, place = bundle["targets"][question.target], question.side or question.territory
    choices = {
        "scene": bundle["scenes"],
        "question": bundle["questions"][question.task],
        "place": bundle["places"][place] if place else [""],
        "instruction": bundle["instructions"],
    }
    numbers = {part: chance.randrange(len(templates)) for part, templates in choices.items()}
    scene, asking, where, instruction = (choices[part][number] for part, number in numbers.items())
    sentence = Template(asking).substitute(things=target["name"], where=where)
    opening = f"{scene} {sentence} {target['rule']}\n"
    prompts = {"answer_only": opening + instruction["answer"]}
    for suffix, unit in (("", "pixels"), ("_1000", "thousandths")):
        scale = Template(bundle["scales"][unit]).substitute(width=width_px, height=height_px)
        for name, words in bundle["annotations"].items():
            prompts[name + suffix] = opening + Template(instruction["annotation"]).substitute(words, scale=scale)
    return Wording(prompts, target["name"], {"bundle": bundle["bundle"], **numbers, "sentence": sentence})
