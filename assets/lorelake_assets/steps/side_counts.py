"""How many objects of each class and family lie on each side of a map's river."""

from lorelake_assets.incremental.step import Step
from lorelake_sql.counting import counting_query
from lorelake_warehouse.tables.scenes import COUNTED_TABLES, SIDE_COUNTS

STEP = Step(tables=(SIDE_COUNTS,), kinds=("scene",), reads=COUNTED_TABLES, compute=counting_query("side_counts"))
