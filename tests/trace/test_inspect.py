"""The Inspect task, against Inspect's mock model."""

import json
import subprocess
import sys

import pytest

from lorelake.villages import grade

# In a process of its own, since Inspect takes over logging and the event loop. The task is found by its entry point.
EVALUATE = """
import json, sys
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model

questions, logs, replies = sys.argv[1:]
outputs = [ModelOutput.from_content("mockllm/model", text) for text in json.loads(replies)]
for output in outputs:
    output.usage = ModelUsage()  # else the mock would download a vocabulary to count tokens
model = get_model("mockllm/model", custom_outputs=outputs)
options = {"log_dir": logs, "display": "none", "max_samples": 1, "ctl_server": False}
[log] = eval("lorelake/counting", model=model, task_args={"questions": questions}, **options)
samples = [
    [one.id, one.scores["trace_rules"].value, [part.type for part in asked.content], asked.text, one.output.completion]
    for one in log.samples
    for asked in one.messages[:1]
]
print(json.dumps([log.status, {score.name: score.metrics["mean"].value for score in log.results.scores}, samples]))
"""


@pytest.mark.slow
def test_it_scores_right_and_wrong_replies_as_grade_does(paired, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    replies = [*paired.right[:5], str(paired.rows[5]["answer_gt"]["value"]), '{"answer": 99}', "No idea"]
    command = [sys.executable, "-c", EVALUATE, paired.questions, tmp_path, json.dumps(replies)]
    status, means, samples = json.loads(subprocess.check_output(command, cwd=tmp_path).splitlines()[-1])

    assert (status, means) == ("success", {"total": 5.5 / 8, "answer": 6 / 8, "annotation": 5 / 8})
    for row, (uid, scores, parts, prompt, reply) in zip(paired.rows, samples, strict=True):
        assert (uid, parts, f"<image>{prompt}") == (row["uid"], ["image", "text"], row["prompt"])
        assert scores == grade(reply, row)._asdict()
