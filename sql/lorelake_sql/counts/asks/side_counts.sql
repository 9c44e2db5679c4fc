-- Every side for every object class and family of every map.
select distinct
    scene_classes.source_id,
    targets.target,
    sides.side,
    false as along_bank,
    false as on_path,
    null::varchar as territory,
    false as needs_reasons,
    0 as margin_px,
    1 as scale
from scene_classes
cross join unnest([scene_classes.class_name, scene_classes.family]) as targets (target)
cross join (values ('left'), ('right'), ('above'), ('below')) as sides (side)
where
    scene_classes.intent_type = 'object_placement'
    and scene_classes.role is distinct from 'river'
    and targets.target is not null
