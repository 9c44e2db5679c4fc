"""Describes a count on a map, and why an object was left out of it, in plain words."""

from collections.abc import Mapping
from typing import Any

REASONS = {
    "other_side": "on the other side",
    "on_bridge": "on the bridge",
    "in_bend": "in a bend",
    "between_banks": "between the banks",
    "astride": "astride the river",
    "off_path": "not on a path",
    "outside_territory": "outside the territory",
}


def what_was_counted(trace: Mapping[str, Any]) -> str:
    """Describe a count's target and conditions, such as `house, left of the river`."""
    side, territory = trace["side"], trace["territory"]
    conditions = [
        side and f"{side}{' of' if side in ('left', 'right') else ''} the river",
        trace["along_bank"] and "along its bank",
        trace["on_path"] and "on a path",
        territory and f"within the {territory.replace('_', ' ')}",
    ]
    return ", ".join([trace["target_public_name"], *(list(filter(None, conditions)) or ["in the whole map"])])
