-- Each ask with its river, and with the fault that keeps it from having an answer, if there is one.
with holdings as (
    select
        source_id,
        flatten(list([class_name, family]) filter (where intent_type = 'object_placement')) as targets,
        flatten(list([class_name, family]) filter (where role = 'territory' and area_px > 0)) as territory_names,
        bool_or(role = 'path' and area_px > 0) as has_path
    from scene_classes
    group by source_id
)

select
    asks.*,  -- noqa: AM04
    row_number() over (order by asks.source_id, asks.target, asks.side) as ask_id,
    asks.side in ('left', 'right') as is_sideways,
    asks.side in ('left', 'above') as is_near_side,
    rivers.orientation as river_orientation,
    if(rivers.x0 is null, null, [rivers.x0, rivers.y0, rivers.x1, rivers.y1]) as river_bounds,
    case
        when list_contains(holdings.targets, asks.target) is not true then 'unknown_target'
        when asks.side is not null and rivers.orientation is null then 'no_river'
        when rivers.orientation = 'horizontal' and asks.side in ('left', 'right') then 'no_such_side'
        when rivers.orientation = 'vertical' and asks.side in ('above', 'below') then 'no_such_side'
        when asks.on_path and holdings.has_path is not true then 'no_path'
        when asks.territory is not null and list_contains(holdings.territory_names, asks.territory) is not true
            then 'no_such_territory'
    end as fault
from asks
left join holdings on asks.source_id = holdings.source_id
left join rivers on asks.source_id = rivers.source_id
