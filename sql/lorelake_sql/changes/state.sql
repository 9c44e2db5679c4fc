-- Each source as it stands, in just enough detail for the next run to tell what it changed.
with contents as (
    select
        source_id,
        cast(bit_xor(md5_number(step || output_digest)) as varchar) as digest
    from ledger
    group by source_id
),

open_disputes as (
    select
        source_id,
        list_sort(list(dispute_id)) as dispute_ids
    from disputes
    where status = 'open'
    group by source_id
)

select
    sources.source_id,
    sources.path,
    sources.status,
    contents.digest,
    open_disputes.dispute_ids
from sources
left join contents on sources.source_id = contents.source_id
left join open_disputes on sources.source_id = open_disputes.source_id
where sources.is_last_good is not true
order by sources.source_id
