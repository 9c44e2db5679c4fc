"""The audits that a lake offers."""

import lorelake_sql
from lorelake_core.errors import InputError
from lorelake_sql import Query


def all_audits() -> dict[str, Query]:
    return lorelake_sql.load_all("audits")


def find_audit(name: str) -> Query:
    audits = all_audits()
    if name not in audits:
        raise InputError(f"There is no audit named {name!r}. The audits are: {', '.join(audits)}.")
    return audits[name]
