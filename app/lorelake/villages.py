"""Generate counting questions about pixel villages, and grade a model's replies to them."""

from lorelake_core.villages.generation import generate

__all__ = ["generate"]
