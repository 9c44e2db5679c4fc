-- Every dungeon, with each name that a user might call it by.
select
    dungeons.source_id,
    dungeons.dungeon_id,
    dungeons.name,
    modules.title,
    sources.name as file,
    modules.system,
    dungeons.min_party_level,
    dungeons.max_party_level
from dungeons
inner join modules using (source_id)
inner join sources using (source_id)
order by sources.name, dungeons.source_id, dungeons.position
