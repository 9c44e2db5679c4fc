import json
from types import SimpleNamespace

import pytest

from lorelake._exports import export
from lorelake.villages import generate
from lorelake_warehouse.store import Store
from support.engine import run_steps


@pytest.fixture(scope="session")
def paired(tmp_path_factory):
    """Four pairs at the hardest settings, one of each task, recounted and exported."""
    root = tmp_path_factory.mktemp("paired")
    hardest = {"cap": 30, "clutter": True, "look_alikes": True, "near_bank": True}
    generate(root / "villages", 8, tasks=["all"], splits=(0, 0, 1), pairs=True, **hardest)
    run_steps(root / "lake", root / "villages")
    export(Store(root / "lake"), "trace", root / "questions")
    rows = [json.loads(line) for line in (root / "questions/test-00000.jsonl").read_text().splitlines()]
    right = [
        json.dumps({"answer": row["answer_gt"]["value"], "annotation": row["annotation_gt"]["value"]}) for row in rows
    ]
    return SimpleNamespace(root=root, questions=root / "questions", rows=rows, right=right)
