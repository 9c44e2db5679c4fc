-- How many of a table's rows lie in each bucket.
select
    left(source_id, 1) as bucket,
    count(*) as row_count
from query_table($table)
group by bucket
