-- Every covered book's drawn maps in order, with their pins. A query for each book would slow a rebuild.
with pins_by_map as (
    select
        area_pins.source_id,
        area_pins.map_id,
        list(
            { 'area_id': area_pins.area_id, 'x_pt': area_pins.x_pt, 'y_pt': area_pins.y_pt }
            order by areas.level, areas.position, area_pins.area_id, area_pins.y_pt, area_pins.x_pt
        ) as pins
    from area_pins
    inner join areas using (source_id, area_id)
    group by area_pins.source_id, area_pins.map_id
)

select
    level_maps.source_id,
    level_maps.map_id,
    level_maps.dungeon_id,
    level_maps.level,
    level_maps.page,
    level_maps.box,
    coalesce(pins_by_map.pins, []) as pins
from level_maps
semi join covered using (source_id)
left join pins_by_map using (source_id, map_id)
order by level_maps.source_id, level_maps.page, length(level_maps.map_id), level_maps.map_id
