-- One dungeon's areas in order, with their monsters.
with occupants as (
    select
        area_monsters.area_id,
        list(
            { 'name': monsters.name, 'count': area_monsters.count }
            order by monsters.name
        ) as monsters
    from area_monsters
    inner join monsters using (source_id, slug)
    where area_monsters.source_id = $source_id
    group by area_monsters.area_id
)

select
    areas.level,
    coalesce(areas.source_label, areas.key) as key,
    areas.name,
    areas.kind,
    areas.source_pages as pages,
    coalesce(occupants.monsters, []) as monsters,
    areas.text
from areas
left join occupants using (area_id)
where areas.source_id = $source_id and areas.dungeon_id = $dungeon_id
order by areas.level, areas.position
