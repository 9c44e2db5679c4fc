-- No two rows of a table share its key. It is checked in every table of the asset's step.
select
    $table as table_name,
    columns($key),
    count(*) as copies
from query_table($table)
group by all
having count(*) > 1
