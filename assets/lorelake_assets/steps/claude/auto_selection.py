"""Which books the layout reader doubts, for `--reader auto`."""

from collections.abc import Collection

from lorelake_assets.incremental.jobs import Job, Output
from lorelake_assets.incremental.loop import compute_step
from lorelake_assets.incremental.plan import Plan
from lorelake_assets.incremental.run import Run
from lorelake_assets.incremental.step import Step
from lorelake_assets.steps import disputes, survey_answers
from lorelake_assets.steps.books.answer_rows import load_answers
from lorelake_assets.steps.books.document_rows import DOCUMENT_TABLES, load_document
from lorelake_core.books.disputes.judging import judge
from lorelake_warehouse.declaration import SOURCE_ID, Table
from lorelake_warehouse.tables.disputes import DISPUTES
from lorelake_warehouse.tables.readings import LAYOUT_ANSWERS

# Never stored: it only carries a worker's result.
_DOUBTED = Table("doubted", "", (), (SOURCE_ID,))


def doubted_books(plan: Plan, run: Run, source_ids: Collection[str]) -> set[str]:
    """Those with an open dispute. `disputes` comes later in a run, so a book that is new to it is judged here."""
    gathered = plan.snapshot.ledger(survey_answers.STEP.name)
    judged = {
        source_id
        for source_id, task in plan.due(survey_answers.STEP).items()
        if source_id in plan.snapshot.ledger(disputes.STEP.name)
        and not plan.is_stale(survey_answers.STEP, task, gathered.get(source_id))
    }.intersection(source_ids)
    stored = plan.snapshot.read_sources(DISPUTES, judged).select(["source_id", "status"]).to_pylist()
    # A book with corrections waits for its `disputes`, which know what the user has settled.
    unjudged = set(source_ids) - judged - plan.attachments(disputes.STEP).digests.keys()
    tasks = [task for task in plan.due(_STEP).values() if task.source_id in unjudged]
    return {row["source_id"] for row in stored if row["status"] == "open"} | {
        result.source_id for result in compute_step(_STEP, plan, run, tasks) if result.tables
    }


def _judge_layout(job: Job) -> Output:
    judged = judge(load_document(job), load_answers(job, LAYOUT_ANSWERS))
    return Output({_DOUBTED: [{"source_id": job.source_id}] if judged.open_messages else []})


_STEP = Step(
    tables=(_DOUBTED,),
    kinds=("module",),
    reads=(*DOCUMENT_TABLES, LAYOUT_ANSWERS),
    compute=_judge_layout,
    uses_workers=True,
)
