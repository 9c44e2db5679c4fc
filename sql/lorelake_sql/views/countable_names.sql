-- What a count may name in one map: its object classes, the territories that it has, and their families.
select distinct
    names.name,
    scene_classes.intent_type = 'object_placement' as is_target,
    scene_classes.role = 'territory' and scene_classes.area_px > 0 as is_territory
from scene_classes
cross join unnest([scene_classes.class_name, scene_classes.family]) as names (name)
where names.name is not null
order by names.name
