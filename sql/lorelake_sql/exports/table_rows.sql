-- One table's rows for some sources, each with its file's name, by path and then in the order of reading.
with numbered as (
    select
        *,
        row_number() over () as stored_position
    from query_table($table)
)

select
    sources.name as source_name,
    numbered.*  -- noqa: AM04
from numbered
inner join sources using (source_id)
where sources.source_id in (select unnest($source_ids::varchar[]))
order by sources.path, numbered.stored_position
