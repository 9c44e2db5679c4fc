"""The queries, one to a file. Each opens with a comment that says what its rows are."""

from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).parent


class Query(NamedTuple):
    name: str
    text: str

    @property
    def description(self) -> str:
        """The opening comment."""
        comment = []
        for line in self.text.splitlines():
            if not line.startswith("--"):
                break
            comment.append(line.removeprefix("--").strip())
        return " ".join(comment)


def load(folder: str, name: str) -> Query:
    return Query(name, (_ROOT / folder / f"{name}.sql").read_text(encoding="utf-8"))


def load_all(folder: str) -> dict[str, Query]:
    return {path.stem: load(folder, path.stem) for path in sorted((_ROOT / folder).glob("*.sql"))}
