-- Every dungeon, with each name that a user might call it by.
with origins as (
    select
        source_id,
        avg((text_origin = 'ocr')::integer) as ocr_share
    from pages
    where text_origin != 'none'
    group by source_id
)

select
    dungeons.source_id,
    dungeons.dungeon_id,
    dungeons.name,
    modules.title,
    sources.name as file,
    modules.system,
    dungeons.min_party_level,
    dungeons.max_party_level,
    dungeons.confidence,
    origins.ocr_share
from dungeons
inner join modules using (source_id)
inner join sources using (source_id)
left join origins using (source_id)
order by sources.name, dungeons.source_id, dungeons.position
