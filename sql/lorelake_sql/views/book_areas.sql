-- One book's areas in order, with the creatures that are in each and their statistics.
with occupants as (
    select
        area_monsters.area_id,
        list(
            { 'name': monsters.name, 'count': area_monsters.count, 'stat_block': monsters.stat_block }
            order by monsters.name
        ) as monsters
    from area_monsters
    inner join monsters using (source_id, slug)
    where area_monsters.source_id = $source_id and coalesce(area_monsters.is_present, true)
    group by area_monsters.area_id
)

select
    areas.area_id,
    areas.dungeon_id,
    areas.level,
    areas.key,
    areas.source_label,
    areas.name,
    areas.kind,
    areas.source_pages,
    areas.box,
    areas.text,
    coalesce(occupants.monsters, []) as monsters
from areas
left join occupants using (area_id)
where areas.source_id = $source_id
order by areas.level, areas.position
