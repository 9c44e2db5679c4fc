-- Whether the asked territory reaches as far as a candidate does on all four sides: by the pieces that touch the
-- candidate, and by any at all.
with pieces as (
    select
        candidates.ask_id,
        candidates.instance_id,
        ground.x0 <= candidates.x1 and ground.x1 >= candidates.x0
        and ground.y0 <= candidates.y1 and ground.y1 >= candidates.y0 as is_touching,
        ground.x0 <= candidates.x0 as reaches_left,
        ground.x1 >= candidates.x1 as reaches_right,
        ground.y0 <= candidates.y0 as reaches_up,
        ground.y1 >= candidates.y1 as reaches_down
    from candidates
    inner join ground
        on candidates.source_id = ground.source_id and candidates.territory in (ground.class_name, ground.family)
    where ground.role = 'territory' and candidates.territory is not null
)

select
    ask_id,
    instance_id,
    bool_or(is_touching and reaches_left) and bool_or(is_touching and reaches_right)
    and bool_or(is_touching and reaches_up) and bool_or(is_touching and reaches_down) as is_surrounded,
    bool_or(reaches_left) and bool_or(reaches_right) and bool_or(reaches_up) and bool_or(reaches_down) as is_in_bounds
from pieces
group by ask_id, instance_id
