-- Open disputes, with where to look and a command that would settle each.
select
    disputes.dispute_id,
    sources.name as file,
    disputes.page,
    disputes.kind,
    disputes.message,
    case
        when disputes.fix is null then 'lorelake correct accept ' || disputes.dispute_id || ' --reason "I checked it"'
        else 'lorelake correct fix ' || disputes.dispute_id
    end as command,
    coalesce(disputes.fix, 'Accept the reading as it is') as effect
from disputes
inner join sources on disputes.source_id = sources.source_id
where disputes.status = 'open'
order by sources.name, disputes.page, disputes.dispute_id
