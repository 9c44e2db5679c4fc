-- The rectangles of every river, path and territory. A bridge's box is a piece of path.
select
    terrain_boxes.source_id,
    scene_classes.role,
    terrain_boxes.class_name,
    scene_classes.family,
    terrain_boxes.x0,
    terrain_boxes.y0,
    terrain_boxes.x1,
    terrain_boxes.y1,
    false as is_bridge
from terrain_boxes
inner join scene_classes using (source_id, class_name)
union all
select
    source_id,
    'path' as role,
    class_name,
    family,
    x0,
    y0,
    x1,
    y1,
    true as is_bridge
from instances
where class_name ilike '%bridge' or family ilike '%bridge'
