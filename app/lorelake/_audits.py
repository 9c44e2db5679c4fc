"""The audits that a lake offers: lorelake's, and the user's own, which take the place of any with the same name."""

from contextlib import AbstractContextManager, nullcontext

import lorelake_sql
from lorelake_assets.library.own_audits import own_audits
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store


def audit_descriptions(store: Store) -> dict[str, str]:
    built_in = {name: query.description for name, query in lorelake_sql.load_all("audits").items()}
    return built_in | {name: audit.description for name, audit in own_audits(store).items()}


def running_audit(store: Store, name: str) -> AbstractContextManager[str]:
    """Return a context manager that yields the named audit's SQL."""
    if own := own_audits(store).get(name):
        return own.running()
    if built_in := lorelake_sql.load_all("audits").get(name):
        return nullcontext(built_in.text)
    raise InputError(f"There is no audit named {name!r}. The audits are: {', '.join(audit_descriptions(store))}.")
