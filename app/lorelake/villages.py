"""Generate counting questions about pixel villages, and grade a model's replies to them."""

from lorelake_core.maps.villages.generation import generate
from lorelake_core.maps.villages.grading import grade, reward

__all__ = ["generate", "grade", "reward"]
