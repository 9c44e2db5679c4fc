-- No two rows share the table's key.
select
    columns($key),
    count(*) as copies
from query_table($table)
group by all
having count(*) > 1
