"""A step's `code` names every module that can change its rows, or an upgrade would leave old rows in place."""

import ast
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from lorelake_assets.steps.pipeline import STEPS

# These carry the work, or hand it input that has a digest of its own.
MACHINERY = (
    "lorelake_assets.steps.claude",
    "lorelake_assets.steps.corrections",
    "lorelake_assets.incremental",
    "lorelake_assets.library",
    "lorelake_core.errors",
    "lorelake_core.workers",
    "lorelake_sql",
    "lorelake_warehouse",
)
# What a step's code imports, but does not call on the way to its rows.
UNCALLED = {
    "layout_answers": ("lorelake_core.text.decoding",),
    "claude_answers": ("lorelake_assets.steps.books.document_rows", "lorelake_core.books.survey"),
    "merged_indexes": ("lorelake_core.books.survey.answers",),
    "modules": ("lorelake_core.maps.scenes", "lorelake_core.text.decoding"),
    "placements": ("lorelake_core.corrections",),
    "disputes": ("lorelake_core.books.documents.ocr",),
}
PYTHON_STEPS = [step for step in STEPS if callable(step.compute)]


def is_within(module, packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


@cache
def imports_of(module):
    found = set()
    for node in ast.walk(ast.parse(Path(find_spec(module).origin).read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lorelake"):
            is_package = find_spec(node.module).submodule_search_locations
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                found.add(name if is_package and find_spec(name) else node.module)
    return found


@pytest.mark.parametrize("step", PYTHON_STEPS, ids=lambda step: step.name)
def test_a_step_names_all_the_code_behind_it(step):
    skipped = (*MACHINERY, *UNCALLED.get(step.name, ()))
    reached, waiting = set(), {step.compute.__module__}
    while waiting:
        reached |= waiting
        waiting = {name for module in waiting for name in imports_of(module) if not is_within(name, skipped)} - reached
    assert {module for module in reached if not is_within(module, (step.compute.__module__, *step.code))} == set()
