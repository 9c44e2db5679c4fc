-- For each map with a river, each object class or family and each side that the river has: the objects on that side.
select
    source_id,
    target,
    side,
    answer,
    instance_ids,
    boxes,
    points
from counts
where fault is null
order by source_id, target, side
