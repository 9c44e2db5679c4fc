"""The `grade` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from lorelake._cli.export import Coordinates
from lorelake._cli.options import Format, FormatOption
from lorelake._cli.output import print_rows, say
from lorelake._wording import plural

if TYPE_CHECKING:
    from lorelake_core.maps.villages import truth


def grade(
    questions: Annotated[Path, typer.Argument(help="A trace export or one of its shards, or a folder of villages.")],
    replies: Annotated[Path, typer.Argument(help="JSON lines, CSV or Parquet, with a uid and a reply in each row.")],
    lenient: Annotated[
        bool, typer.Option("--lenient", help=r"Also take \boxed{6}, <answer>6</answer> and bbox_2d.")
    ] = False,
    coordinates: Annotated[
        Coordinates | None, typer.Option(help="The replies' scale. Default: the one that the prompts ask for.")
    ] = None,
    row_format: FormatOption = Format.TABLE,
) -> None:
    """Score a model's replies to counting questions, by task, target, side, answer and difficulty. No lake is used.

    \b
    Examples:
      lorelake grade build/questions replies.jsonl
      lorelake grade build/questions/test-00000.jsonl replies.csv --lenient --format csv
    """
    from lorelake._grading.questions import read_questions
    from lorelake._grading.summary import Group, grade_file, groups

    asked = read_questions(questions)
    graded, unknown = grade_file(replies, asked, cast("truth.Coordinates | None", coordinates), lenient)
    print_rows(Group._fields, list(groups(graded)), row_format)
    if unparsed := [one.question_id for one in graded if not one.is_parsed]:
        advice = "" if lenient else " --lenient takes more forms."
        say(f"No answer was found in {len(unparsed):,} of {len(graded):,} replies, first to {unparsed[0]}.{advice}")
    if unanswered := len(asked.keys() - {one.question_id for one in graded}):
        say(f"Left out {plural(unanswered, 'question')} of {len(asked):,}, for want of a reply.")
    if unknown:
        say(f"warning: {len(unknown):,} of the replies answer none of these questions, first {unknown[0]!r}.")
