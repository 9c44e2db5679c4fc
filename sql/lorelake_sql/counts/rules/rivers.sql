-- Each map's river: one box round all river pixels, so that a bridge does not make two rivers.
with bounds as (
    select
        source_id,
        min(x0) as x0,
        min(y0) as y0,
        max(x1) as x1,
        max(y1) as y1
    from scene_classes
    where role = 'river' and x0 is not null
    group by source_id
)

select
    bounds.*,
    -- It runs the way in which it crosses more of the map. One that crosses both ways alike has four sides.
    case sign((bounds.y1 - bounds.y0) / scenes.height_px - (bounds.x1 - bounds.x0) / scenes.width_px)
        when 1 then 'vertical'
        when -1 then 'horizontal'
        else 'diagonal'
    end as orientation
from bounds
inner join scenes on bounds.source_id = scenes.source_id
