-- Disputes by kind, and how many of each are still open.
select
    kind,
    checked_against,
    count(*) filter (where status = 'open') as open_disputes,
    count(*) filter (where status = 'open' and verdict = 'overturned') as overturned,
    count(*) filter (where status = 'explained') as explained,
    count(*) filter (where status not in ('open', 'explained')) as settled_by_user,
    count(distinct source_id) as files
from disputes
group by kind, checked_against
order by open_disputes desc, kind asc, checked_against asc
