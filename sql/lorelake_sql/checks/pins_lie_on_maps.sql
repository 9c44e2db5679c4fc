-- Every pin lies within the box of its map, give or take a point.
select
    area_pins.source_id,
    area_pins.area_id
from area_pins
anti join level_maps
    on
        area_pins.source_id = level_maps.source_id
        and area_pins.map_id = level_maps.map_id
        and area_pins.page = level_maps.page
        and area_pins.x_pt between level_maps.box[1] - 1 and level_maps.box[3] + 1
        and area_pins.y_pt between level_maps.box[2] - 1 and level_maps.box[4] + 1
