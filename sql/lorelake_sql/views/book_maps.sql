-- One book's drawn maps in order, each with its pins in the order of the key.
with pins_by_map as (
    select
        area_pins.map_id,
        list(
            { 'area_id': area_pins.area_id, 'x_pt': area_pins.x_pt, 'y_pt': area_pins.y_pt, 'box': area_pins.box }
            order by areas.dungeon_id, areas.level, areas.position, area_pins.y_pt, area_pins.x_pt
        ) as pins
    from area_pins
    inner join areas using (source_id, area_id)
    where area_pins.source_id = $source_id
    group by area_pins.map_id
)

select
    level_maps.map_id,
    level_maps.dungeon_id,
    level_maps.level,
    level_maps.page,
    level_maps.box,
    level_maps.grid_pt,
    level_maps.grid_origin,
    level_maps.pixels_per_pt,
    coalesce(pins_by_map.pins, []) as pins
from level_maps
left join pins_by_map using (map_id)
where level_maps.source_id = $source_id
order by level_maps.page, length(level_maps.map_id), level_maps.map_id
