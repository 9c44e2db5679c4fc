-- What each candidate stands on. An object hides the ground under it, so a path or river is taken to run under one
-- that has it on two opposite sides. One that merely adjoins has it on one.
with contacts as (
    select
        candidates.ask_id,
        candidates.instance_id,
        ground.role,
        ground.is_bridge,
        ground.x0 < candidates.x1 and ground.x1 > candidates.x0 as shares_columns,
        ground.y0 < candidates.y1 and ground.y1 > candidates.y0 as shares_rows,
        shares_rows and ground.x0 < candidates.x0 as is_left,
        shares_rows and ground.x1 > candidates.x1 as is_right,
        shares_columns and ground.y0 < candidates.y0 as is_above,
        shares_columns and ground.y1 > candidates.y1 as is_below,
        ground.x0 <= candidates.x1 and ground.x1 >= candidates.x0
        and ground.y0 <= candidates.y1 and ground.y1 >= candidates.y0 as is_touching,
        if(candidates.is_sideways, shares_rows, shares_columns) as is_level
    from candidates
    inner join ground on candidates.source_id = ground.source_id and candidates.class_name != ground.class_name
    where
        (candidates.needs_bank or candidates.on_path or candidates.territory is not null)
        and ground.role != 'territory'
),

by_role as (
    select
        ask_id,
        instance_id,
        role,
        (bool_or(is_touching and is_left) and bool_or(is_touching and is_right))
        or (bool_or(is_touching and is_above) and bool_or(is_touching and is_below)) as runs_under,
        bool_or(shares_rows and shares_columns) as enters_box,
        bool_or(is_level) as is_level,
        bool_or(is_touching and is_bridge) as touches_bridge
    from contacts
    group by ask_id, instance_id, role
)

select
    ask_id,
    instance_id,
    bool_or(role = 'path' and runs_under) as is_on_path,
    bool_or(role = 'river' and (runs_under or enters_box)) as is_in_water,
    bool_or(role = 'river' and is_level) as is_level_with_water,
    bool_or(touches_bridge) as touches_bridge
from by_role
group by ask_id, instance_id
