-- Every copy of every book and map, with each name that a user might call it by.
select
    sources.source_id,
    files.path,
    coalesce(modules.title, '') as title
from sources
inner join files using (source_id)
left join modules using (source_id)
where list_contains($kinds, sources.kind)
