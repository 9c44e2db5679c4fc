-- The books most in need of a look: first by proven faults and unread pages, then by open disputes.
with open_disputes as (
    select
        source_id,
        count(*) as open_disputes,
        count(*) filter (where verdict = 'overturned') as overturned,
        list_sort(list(distinct kind)) as kinds,
        list_sort(list(distinct page) filter (where page is not null)) as pages_to_check
    from disputes
    where status = 'open'
    group by source_id
),

unread as (
    select
        source_id,
        count(*) filter (where is_unread) as page_count
    from pages
    group by source_id
)

select
    sources.name as file,
    modules.reader,
    open_disputes.open_disputes,
    open_disputes.overturned,
    -- A model sees the picture of a page that has had no OCR.
    case modules.reader when 'layout' then unread.page_count else 0 end as unread_pages,
    array_to_string(open_disputes.kinds, ', ') as kinds,
    open_disputes.pages_to_check
from open_disputes
inner join modules on open_disputes.source_id = modules.source_id
inner join sources on open_disputes.source_id = sources.source_id
inner join unread on open_disputes.source_id = unread.source_id
order by
    open_disputes.overturned + unread_pages desc,
    open_disputes.open_disputes desc,
    sources.name asc,
    sources.source_id asc
