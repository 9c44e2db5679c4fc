-- For each map with a river, each object class and each bank: the objects whose whole box lies on that side.
with rivers as (
    -- One box round all river pixels, so that a bridge does not make two rivers.
    select
        source_id,
        min(x0) as x0,
        min(y0) as y0,
        max(x1) as x1,
        max(y1) as y1
    from scene_classes
    where role = 'river' and x0 is not null
    group by source_id
),

banks as (
    -- A river runs the way in which it crosses more of the map. One that crosses both ways alike has four sides.
    select
        rivers.*,
        sides.side
    from rivers
    inner join scenes on rivers.source_id = scenes.source_id
    cross join (values ('left', 1), ('right', 1), ('above', -1), ('below', -1)) as sides (side, direction)
    where sides.direction * (
        (rivers.y1 - rivers.y0) / scenes.height_px - (rivers.x1 - rivers.x0) / scenes.width_px
    ) >= 0
),

witnesses as (
    -- Boxes are half-open, so an object that touches the bank counts.
    select
        instances.source_id,
        instances.class_name,
        banks.side,
        list(instances.instance_id order by instances.instance_id) as instance_ids,
        list([instances.x0, instances.y0, instances.x1, instances.y1] order by instances.instance_id) as boxes
    from instances
    inner join banks on instances.source_id = banks.source_id
    where
        (banks.side = 'left' and instances.x1 <= banks.x0)
        or (banks.side = 'right' and instances.x0 >= banks.x1)
        or (banks.side = 'above' and instances.y1 <= banks.y0)
        or (banks.side = 'below' and instances.y0 >= banks.y1)
    group by instances.source_id, instances.class_name, banks.side
)

select
    banks.source_id,
    scene_classes.class_name as target,
    banks.side,
    coalesce(len(witnesses.instance_ids), 0) as answer,
    coalesce(witnesses.instance_ids, []) as instance_ids,
    coalesce(witnesses.boxes, []) as boxes,
    coalesce([[(box[1] + box[3]) / 2, (box[2] + box[4]) / 2] for box in witnesses.boxes], []) as points
from banks
inner join scene_classes on banks.source_id = scene_classes.source_id
left join witnesses
    on
        banks.source_id = witnesses.source_id
        and banks.side = witnesses.side
        and scene_classes.class_name = witnesses.class_name
where scene_classes.intent_type = 'object_placement' and scene_classes.role is distinct from 'river'
order by banks.source_id, target, banks.side
