-- The place in its map of each dispute that has one: an object's box, or a pixel of a colour that the catalog lacks.
select
    disputes.dispute_id,
    [instances.x0, instances.y0, instances.x1, instances.y1] as box
from disputes
inner join instances on disputes.source_id = instances.source_id and disputes.instance_id = instances.instance_id
union all
select
    disputes.dispute_id,
    [colours.x_px, colours.y_px, colours.x_px + 1, colours.y_px + 1] as box
from disputes
inner join off_palette_colours as colours on disputes.source_id = colours.source_id and disputes.reading = colours.hex
where disputes.kind = 'off_palette'
