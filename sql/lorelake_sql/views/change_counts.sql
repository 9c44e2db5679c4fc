-- How many changes of each kind the last run made.
select
    change,
    count(*) as changes
from changes
where is_last_run
group by change
