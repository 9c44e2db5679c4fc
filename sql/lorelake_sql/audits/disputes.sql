-- Open disputes, with where to look.
select
    disputes.dispute_id,
    sources.name as file,
    disputes.page,
    disputes.kind,
    disputes.message
from disputes
inner join sources on disputes.source_id = sources.source_id
where disputes.status = 'open'
order by sources.name, disputes.page, disputes.dispute_id
