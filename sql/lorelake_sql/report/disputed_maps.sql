-- The pixels of each map that has a dispute, with the colours of its classes.
with palettes as (
    select
        source_id,
        list([class_name, hex] order by position) as class_colours
    from scene_classes
    semi join covered using (source_id)
    semi join disputes using (source_id)
    group by source_id
)

select
    scenes.source_id,
    scenes.width_px,
    scenes.height_px,
    scene_pixels.class_names,
    scene_pixels.runs,
    palettes.class_colours
from scenes
inner join scene_pixels on scenes.source_id = scene_pixels.source_id
inner join palettes on scenes.source_id = palettes.source_id
