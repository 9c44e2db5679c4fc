"""Writes docs/tables.md from the tables' declarations."""

from pathlib import Path

from lorelake_warehouse.tables import TABLES

PAGE = Path(__file__).with_name("tables.md")
INTRODUCTION = """\
# Tables

`make docs` writes this page from the declarations in `warehouse/lorelake_warehouse/tables`. Key columns are bold.
Later versions may add tables and columns, and keep these.
"""


def render() -> str:
    lines = [INTRODUCTION]
    for table in TABLES.values():
        lines += [f"## {table.name}\n", f"{table.description}\n", "| Column | Type | Meaning |", "|---|---|---|"]
        for column in table.columns:
            name = f"**`{column.name}`**" if column.name in table.key else f"`{column.name}`"
            lines.append(f"| {name} | `{column.type}` | {column.meaning} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
