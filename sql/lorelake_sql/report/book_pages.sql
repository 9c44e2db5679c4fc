-- For each book, the pages worth a picture: its first, and those with an area, a map or a dispute.
with wanted as (
    select
        source_id,
        1 as page
    from documents
    union
    select
        source_id,
        unnest(source_pages) as page
    from areas
    union
    select
        source_id,
        unnest(map_pages) as page
    from levels
    union
    select
        source_id,
        page
    from disputes
)

select
    pages.source_id,
    list({ 'page': pages.page, 'width': pages.width_pt, 'height': pages.height_pt } order by pages.page) as pages
from pages
semi join wanted using (source_id, page)
semi join covered using (source_id)
group by pages.source_id
