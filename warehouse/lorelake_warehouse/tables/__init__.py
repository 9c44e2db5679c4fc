"""Every table of a lake, by name."""

from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables import (
    changes,
    claude,
    corrections,
    disputes,
    documents,
    indexes,
    library,
    placements,
    questions,
    readings,
    scenes,
    search,
)

TABLES: dict[str, Table] = {
    table.name: table
    for subject in (
        library,
        documents,
        claude,
        readings,
        indexes,
        search,
        scenes,
        placements,
        questions,
        disputes,
        corrections,
        changes,
    )
    for table in vars(subject).values()
    if isinstance(table, Table)
}
