-- Each ask's answer with its witnesses and its trace. An ask with a fault has no answer.
with lists as (
    -- Sorting each finished list is several times faster than an ordered aggregate.
    select
        ask_id,
        list_sort(list({ 'instance_id': instance_id, 'box': box, 'reason': reason })) as objects
    from verdicts
    group by ask_id
),

witnessed as (
    select
        cases.*,
        coalesce([item for item in lists.objects if item['reason'] is null], []) as counted,
        coalesce([item for item in lists.objects if item['reason'] is not null], []) as left_out
    from cases
    left join lists on cases.ask_id = lists.ask_id
)

select
    source_id,
    target,
    side,
    fault,
    if(fault is null, len(counted), null)::integer as answer,
    [item['instance_id'] for item in counted] as instance_ids,
    [item['box'] for item in counted] as boxes,
    [[(box[1] + box[3]) / 2, (box[2] + box[4]) / 2] for box in boxes] as points,
    {
        'target': target,
        'target_public_name': replace(target, '_', ' '),
        'side': side,
        'along_bank': along_bank,
        'on_path': on_path,
        'territory': territory,
        'river_orientation': river_orientation,
        'river_bounds': [edge * scale for edge in river_bounds],
        'left_out': left_out
    } as trace
from witnessed
