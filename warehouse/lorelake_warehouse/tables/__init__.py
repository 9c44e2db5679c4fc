"""Every table of a lake, by name."""

from lorelake_warehouse.declaration import Table
from lorelake_warehouse.tables import audit, books, level_maps, library, maps

TABLES: dict[str, Table] = {
    table.name: table
    for subject in (library, books, level_maps, maps, audit)
    for table in vars(subject).values()
    if isinstance(table, Table)
}
