-- How much was read: books, their pages and their areas, and maps, each by how it went.
with outcomes as (
    select
        case kind when 'module' then 'books' else 'maps' end as subject,
        status as outcome
    from sources
    semi join covered using (source_id)
    union all
    select
        'pages' as subject,
        case when is_unread then 'unread' else text_origin end as outcome
    from pages
    semi join covered using (source_id)
    union all
    select
        'areas' as subject,
        case when box is null then 'unplaced' else 'placed' end as outcome
    from areas
    semi join covered using (source_id)
)

select
    subject,
    outcome,
    count(*) as total
from outcomes
group by subject, outcome
