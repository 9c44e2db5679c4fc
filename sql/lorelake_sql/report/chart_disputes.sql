-- How many disputes of each kind are overturned, undecided, explained or settled by the user.
select
    kind,
    case status when 'open' then verdict when 'explained' then status else 'settled' end as outcome,
    count(*) as total
from disputes
semi join covered using (source_id)
group by kind, outcome
order by kind, outcome
