"""The `generate` command."""

import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from lorelake._cli.options import WorkersOption
from lorelake._cli.output import print_lines, say
from lorelake._wording import plural
from lorelake_core.errors import InputError
from lorelake_core.text.shell import shell_word

_LOG_EVERY = 1000


def generate(
    count: Annotated[int, typer.Option(metavar="N", help="How many questions, each with its own village.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write. An unfinished run there is resumed.")],
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed and options give the same files.")] = 0,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="river-side (the default), object-type, path, territory or all. Repeatable."),
    ] = None,
    cap: Annotated[int, typer.Option(metavar="N", help="The highest answer, up to 30. Above 12, villages grow.")] = 8,
    zero_answers: Annotated[bool, typer.Option("--zero-answers", help="Let answers start from 0, not 1.")] = False,
    winding_rivers: Annotated[bool, typer.Option("--winding-rivers", help="Give every river bends.")] = False,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Make villages in twos that differ by one object, and so in their answers.")
    ] = False,
    clutter: Annotated[bool, typer.Option("--clutter", help="Harder: strew many more props about.")] = False,
    look_alikes: Annotated[
        bool, typer.Option("--look-alikes", help="Harder: add many things that resemble what is counted.")
    ] = False,
    near_bank: Annotated[
        bool, typer.Option("--near-bank", help="Harder: stand half of what is counted at the river's edge.")
    ] = False,
    splits: Annotated[str, typer.Option(metavar="A:B:C", help="Shares of train, validation and test.")] = "8:1:1",
    workers: WorkersOption = None,
) -> None:
    """Draw pixel villages, each with a counting question and a map from which `run` checks it.

    \b
    Examples:
      lorelake generate --count 1000 --seed 7 --out villages
      lorelake generate --count 200 --task all --zero-answers --winding-rivers --out mixed
      lorelake generate --count 200 --pairs --cap 30 --clutter --look-alikes --near-bank --out hard
    """
    from lorelake_core.maps.villages import generation

    try:
        with _progress(count) as progress:
            made, kept = generation.generate(
                out,
                count,
                seed=seed,
                tasks=task or ["river-side"],
                cap=cap,
                zero_answers=zero_answers,
                winding_rivers=winding_rivers,
                splits=_parse_splits(splits),
                pairs=pairs,
                clutter=clutter,
                look_alikes=look_alikes,
                near_bank=near_bank,
                workers=workers,
                progress=progress,
            )
    except (KeyboardInterrupt, BrokenExecutor) as error:
        cause = "A worker process was killed" if isinstance(error, BrokenExecutor) else "Interrupted"
        say(f"{cause}. Give the same command again to resume.")
        raise typer.Exit(1) from error
    earlier = f", and kept {kept:,} from before" if kept else ""
    print_lines([f"Wrote {plural(made, 'question')} to {out}{earlier}."])
    say(f"To recount them from their maps: lorelake run {shell_word(str(out))}")


def _parse_splits(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,9}([:/,] ?[0-9]{1,9}){2}", text.strip()):
        raise InputError(f"--splits cannot be {text!r}. Give whole shares of train, validation and test, as in 8:1:1.")
    return [int(share) for share in re.findall(r"[0-9]+", text)]


@contextmanager
def _progress(count: int) -> Iterator[Callable[[int], None]]:
    """Yield a progress callback that draws a bar in a terminal, or prints an occasional line to a log."""
    if not sys.stderr.isatty():
        yield lambda done: None if done % _LOG_EVERY else say(f"villages: {done:,} of {count:,}")
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False, transient=True) as bars:
        bar = bars.add_task("villages", total=count)
        yield lambda done: bars.update(bar, completed=done)
