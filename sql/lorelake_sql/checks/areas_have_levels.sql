-- Every area stands in a level of a dungeon of a module.
with whole_levels as (
    select levels.*
    from indexed_levels as levels
    semi join dungeons on levels.source_id = dungeons.source_id and levels.dungeon_id = dungeons.dungeon_id
    semi join modules on levels.source_id = modules.source_id
)

select
    areas.source_id,
    areas.area_id
from areas
anti join whole_levels
    on
        areas.source_id = whole_levels.source_id
        and areas.dungeon_id = whole_levels.dungeon_id
        and areas.level = whole_levels.level
