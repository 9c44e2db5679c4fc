"""The lakes that released versions wrote."""

import hashlib
import json

from support.lakes import REPOSITORY, rows

RELEASED = REPOSITORY / "tests" / "lake" / "released"


def summarize(lake, table, columns):
    selected = ", ".join(f'"{column}"' for column in columns)
    values = sorted(json.dumps(row, default=str) for row in rows(lake, f"select {selected} from {table}"))
    return {"rows": len(values), "digest": hashlib.sha256("\n".join(values).encode()).hexdigest(), "columns": columns}
