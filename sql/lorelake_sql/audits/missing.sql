-- Folders and files that the last run could not reach, and whose rows the lake keeps.
select
    error as cause,
    count(*) as files
from files
where error is not null and source_id is not null
group by error
order by error
