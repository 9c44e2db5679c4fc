-- The corrections that may have settled each dispute: those that name it, else all of its source's edits.
select
    disputes.dispute_id,
    corrections.correction_id,
    corrections.summary
from disputes
semi join covered using (source_id)
inner join corrections on disputes.source_id = corrections.source_id and corrections.status = 'applied'
where
    (disputes.status = 'corrected' and corrections.action != 'accept')
    or (
        disputes.status = 'accepted'
        and corrections.summary in (
            format('accept the {} dispute on page {}', disputes.kind, disputes.page),
            format('accept the {} dispute of {}', disputes.kind, coalesce(disputes.class_name, 'None'))
        )
    )
qualify
    corrections.reason = disputes.message
    or not bool_or(corrections.reason = disputes.message) over (partition by disputes.dispute_id)
order by disputes.dispute_id asc, corrections.line desc
