-- Each place in its map that a dispute names: the boxes of its objects, or a pixel of a colour that the catalog lacks.
select
    disputes.dispute_id,
    [instances.x0, instances.y0, instances.x1, instances.y1] as box
from disputes
inner join instances on disputes.source_id = instances.source_id and disputes.instance_id = instances.instance_id
union all
select
    disputes.dispute_id,
    [instances.x0, instances.y0, instances.x1, instances.y1] as box
from disputes
inner join placements
    on
        disputes.source_id = placements.source_id
        and regexp_extract(disputes.message, ', into (\S+)\. ', 1) = placements.placement_id
inner join instances on placements.source_id = instances.source_id and placements.instance_id = instances.instance_id
where disputes.kind = 'placement_overlap'
union all
select
    disputes.dispute_id,
    [colours.x_px, colours.y_px, colours.x_px + 1, colours.y_px + 1] as box
from disputes
inner join off_palette_colours as colours on disputes.source_id = colours.source_id and disputes.reading = colours.hex
where disputes.kind = 'off_palette'
