"""lorelake for Dagster: on its own as `defs`, or merged into another deployment."""

import os
from collections.abc import Sequence

import dagster as dg

from lorelake_assets.names import Names
from lorelake_assets.wiring import wire
from lorelake_warehouse.store import Store

__all__ = ["build_definitions", "defs"]


def build_definitions(
    lake: str | os.PathLike[str] | None = None, key_prefix: str | Sequence[str] = ()
) -> dg.Definitions:
    """The definitions of one lake, for `Definitions.merge`. They leave the host's executor and IO manager alone.

    `lake` defaults to $LORELAKE_LAKE, else ./lake. `key_prefix` goes before every asset key.
    """
    return wire(Store(lake), Names(key_prefix))


defs = dg.Definitions.merge(build_definitions(), dg.Definitions(executor=dg.in_process_executor))
