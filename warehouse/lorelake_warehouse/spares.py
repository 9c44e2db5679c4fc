"""LAKE/spare, which holds a second copy of whatever cannot be computed again. A copy is never a link."""

SPARE_FOLDER = "spare"
# Paid answers; what is known of the files that are out of reach; and what past runs changed.
SPARED_STEPS = frozenset({"claude_calls", "files", "sources", "changes"})


def spare_key(key: str) -> str:
    return f"{SPARE_FOLDER}/{key}"
