-- One book's passages in reading order.
select
    position,
    page,
    area_id,
    section,
    kind,
    text,
    markdown,
    cells
from passages
where source_id = $source_id
order by position
