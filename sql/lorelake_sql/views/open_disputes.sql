-- Every column of each open dispute, with its file's name.
select
    disputes.*, -- noqa: AM04
    sources.name as file
from disputes
inner join sources using (source_id)
where disputes.status = 'open'
order by sources.name, disputes.page, disputes.dispute_id
