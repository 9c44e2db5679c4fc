"""A data lake for tabletop adventures and semantic maps."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from lorelake._lake import Lake, open
from lorelake_core.errors import InputError
from lorelake_warehouse.errors import LakeError

__all__ = ["InputError", "Lake", "LakeError", "open"]

_LAZY_MODULES = ("scenes", "survey", "villages")


def __getattr__(name: str) -> _ModuleType:
    """Import `lorelake.survey` and its siblings on first use, so that commands do not pay for them."""
    if name in _LAZY_MODULES:
        return _import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
