-- Each object of an ask's class or family, and whether it is wholly beyond the river's bounds on the asked side or
-- on the other. Boxes are half-open, so one that touches the bank is beyond it.
with objects as (
    select
        cases.*,
        instances.instance_id,
        instances.class_name,
        instances.x0,
        instances.y0,
        instances.x1,
        instances.y1,
        if(cases.is_sideways, instances.x1 <= cases.river_bounds[1], instances.y1 <= cases.river_bounds[2]) as is_near,
        if(cases.is_sideways, instances.x0 >= cases.river_bounds[3], instances.y0 >= cases.river_bounds[4]) as is_far
    from cases
    inner join instances
        on cases.source_id = instances.source_id and cases.target in (instances.class_name, instances.family)
    where cases.fault is null
)

select
    *,  -- noqa: AM04
    side is not null and not (is_near or is_far) as is_in_bounds,
    is_in_bounds and (along_bank or needs_reasons) as needs_bank
from objects
