"""Joins the files in counts/ into whole queries, so that each counting rule is written once.

A file reads those before it by their names. `asks` says what to count, and comes from a file in counts/asks.
"""

from lorelake_sql import Query, load

_RULES = ("rivers", "ground", "cases", "candidates", "footings", "banks", "territories", "verdicts", "counts")


def counting_query(name: str) -> Query:
    """`count`, `side_counts` or `questions`."""
    parts = {"asks": load("counts/asks", name)} | {rule: load("counts/rules", rule) for rule in _RULES}
    steps = ",\n".join(f"{part} as (\n{query.text})" for part, query in parts.items())
    return Query(name, f"with {steps}\n{load('counts', name).text}")
