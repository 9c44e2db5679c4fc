-- Files that could not be read, and why.
select
    path,
    error
from sources
where status = 'failed'
order by path
