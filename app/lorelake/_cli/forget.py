"""`forget`."""

from pathlib import Path
from typing import Annotated

import typer

from lorelake._cli.options import LakeOption
from lorelake._cli.output import Notices, print_lines
from lorelake._wording import plural
from lorelake_warehouse.store import Store


def forget(
    paths: Annotated[list[Path], typer.Argument(help="Folders or files. They need not exist any more.")],
    lake: LakeOption = None,
) -> None:
    """Drop folders or files from the library, and their rows from the lake.

    Your files are not touched, and answers paid for are kept. `lorelake run PATH` brings a path back.

    \b
    Examples:
      lorelake forget /mnt/old-drive/adventures
      lorelake forget ~/adventures/draft.pdf
    """
    from lorelake_assets.launch.forgetting import forget_paths
    from lorelake_assets.library.paths import shown_path

    for path, file_count, is_passed_over in forget_paths(Store(lake), paths, Notices()):
        later = " It lies in a library folder, so later runs will pass over it." if is_passed_over else ""
        print_lines([f"Forgot {shown_path(path)}: {plural(file_count, 'file')}.{later}"])
