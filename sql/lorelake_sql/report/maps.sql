-- All that each map's page shows. Lists stay JSON, which only a page that has changed needs to read.
with classes as (
    select
        source_id,
        to_json(list(scene_classes order by position)) as classes,
        list([class_name, hex] order by position) as class_colours,
        string_agg(concat_ws(' ', class_name, family), ' ' order by position) filter (
            where coalesce(instance_count, coverage_pct) > 0
        ) as present_classes,
        coalesce(sum(instance_count), 0)::bigint as object_count
    from scene_classes
    semi join covered using (source_id)
    group by source_id
),

objects as (
    select
        source_id,
        to_json(list(
            {
                'id': instance_id, 'class_name': class_name, 'box': [x0, y0, x1, y1], 'area_px': area_px,
                'x_m': round(x_m, 1), 'z_m': round(z_m, 1)
            } order by class_name, length(instance_id), instance_id
        )) as objects
    from instances
    semi join covered using (source_id)
    group by source_id
),

sides as (
    select
        source_id,
        to_json(list({ 'target': target, 'side': side, 'ids': instance_ids } order by target, side)) as sides
    from side_counts
    semi join covered using (source_id)
    group by source_id
),

asked as (
    select
        source_id,
        to_json(list(
            {
                'target': target, 'side': side, 'territory': territory, 'on_path': task = 'person_path_count',
                'split': split, 'answer': answer, 'generator_answer': generator_answer,
                'is_confirmed': is_confirmed, 'ids': instance_ids
            } order by question_id
        )) as questions
    from questions
    semi join covered using (source_id)
    group by source_id
),

disputed as (
    select
        source_id,
        count(*) as open_disputes,
        list_sort(list(distinct class_name) filter (where class_name is not null)) as disputed_classes
    from disputes
    where status = 'open'
    group by source_id
)

select
    scenes.source_id,
    scenes.width_px,
    scenes.height_px,
    scenes.width_m,
    scenes.depth_m,
    scenes.unassigned_pct,
    scenes.off_palette_pct,
    scenes.repaired_pct,
    scene_pixels.class_names,
    scene_pixels.runs,
    classes.class_colours,
    classes.classes,
    classes.object_count,
    coalesce(classes.present_classes, '') as present_classes,
    coalesce(objects.objects, '[]') as objects,
    coalesce(sides.sides, '[]') as sides,
    coalesce(asked.questions, '[]') as questions,
    coalesce(disputed.open_disputes, 0) as open_disputes,
    coalesce(disputed.disputed_classes, []) as disputed_classes
from scenes
inner join scene_pixels on scenes.source_id = scene_pixels.source_id
inner join classes on scenes.source_id = classes.source_id
left join objects on scenes.source_id = objects.source_id
left join sides on scenes.source_id = sides.source_id
left join asked on scenes.source_id = asked.source_id
left join disputed on scenes.source_id = disputed.source_id
