-- The maps that a name fits best: as a path or an id, else as a file name, else as one without its suffix.
with fits as (
    select
        files.path,
        files.source_id,
        sources.status,
        coalesce(files.error, sources.error) as error,
        lower(parse_filename(files.path, 'system')) as file_name,
        case
            when files.path in ($name, $path) or files.source_id = $name then 1
            when ends_with('/' || lower(replace(files.path, '\', '/')), '/' || lower(replace($name, '\', '/'))) then 2
            when regexp_replace(file_name, '\.[^.]*$', '') = lower($name) then 3
        end as fit
    from files
    left join sources on files.source_id = sources.source_id
    where files.kind = 'scene'
)

select
    min(path) as path,
    source_id,
    status,
    error
from fits
where fit = (select min(best.fit) from fits as best)
group by source_id, status, error
order by path
