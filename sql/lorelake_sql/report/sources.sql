-- Every book and map with the paths of its copies, by title, leaving a leading article out of the order.
with copies as (
    select
        source_id,
        list(path) as paths
    from files
    group by source_id
)

select
    sources.source_id,
    sources.kind,
    sources.name,
    sources.path,
    sources.status,
    sources.error,
    coalesce(nullif(trim(modules.title), ''), sources.name) as title,
    coalesce(copies.paths, [sources.path]) as paths
from sources
left join modules using (source_id)
left join copies using (source_id)
order by
    regexp_replace(lower(strip_accents(coalesce(nullif(trim(modules.title), ''), sources.name))), '^(the|an?) ', ''),
    sources.path,
    sources.source_id
