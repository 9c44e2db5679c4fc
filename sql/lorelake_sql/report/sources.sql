-- Every book and map by title, leaving a leading article out of the order.
with titled as (
    select
        sources.source_id,
        sources.kind,
        sources.name,
        sources.path,
        sources.status,
        sources.error,
        coalesce(nullif(trim(modules.title), ''), sources.name) as title
    from sources
    left join modules using (source_id)
)

select *
from titled
order by regexp_replace(lower(strip_accents(title)), '^(the|an?) ', ''), path, source_id
