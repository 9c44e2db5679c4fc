-- What the last run added, changed and removed, and its new disputes.
select
    change,
    path,
    detail,
    source_id,
    dispute_id
from changes
where is_last_run
order by list_position(['added', 'changed', 'removed', 'disputed'], change), path, dispute_id
