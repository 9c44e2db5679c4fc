-- One row per book, with all that its page shows.
with occupants as (
    select
        area_monsters.source_id,
        area_monsters.area_id,
        list(
            { 'name': monsters.name, 'count': area_monsters.count, 'stat_block': monsters.stat_block }
            order by monsters.name
        ) as monsters
    from area_monsters
    inner join monsters using (source_id, slug)
    where coalesce(area_monsters.is_present, true)
    group by area_monsters.source_id, area_monsters.area_id
),

book_areas as (
    select
        areas.source_id,
        list(
            {
                'area_id': areas.area_id,
                'dungeon_id': areas.dungeon_id,
                'level': areas.level,
                'key': coalesce(areas.source_label, areas.key),
                'name': areas.name,
                'source_pages': areas.source_pages,
                'box': areas.box,
                'text': areas.text,
                'monsters': coalesce(occupants.monsters, [])
            }
            order by areas.level, areas.position, areas.area_id
        ) as areas
    from areas
    semi join covered using (source_id)
    left join occupants using (source_id, area_id)
    group by areas.source_id
),

book_levels as (
    select
        source_id,
        list({ 'dungeon_id': dungeon_id, 'level': level, 'map_pages': map_pages } order by level, dungeon_id) as levels
    from levels
    group by source_id
),

book_dungeons as (
    select
        source_id,
        list(dungeons order by position) as dungeons
    from dungeons
    group by source_id
),

book_disputes as (
    select
        source_id,
        list(disputes order by page, dispute_id) as disputes
    from disputes
    where status = 'open'
    group by source_id
),

book_passages as (
    select
        source_id,
        list(
            {
                'position': position,
                'page': page,
                'area_id': area_id,
                'section': section,
                'kind': kind,
                'text': text,
                'markdown': markdown,
                'cells': cells
            }
            order by position
        ) as passages
    from passages
    semi join covered using (source_id)
    group by source_id
)

select
    sources.source_id,
    modules.system,
    modules.page_count,
    modules.description,
    modules.town_name,
    modules.town_description,
    coalesce(modules.town_services, []) as town_services,
    coalesce(modules.hooks, []) as hooks,
    coalesce(book_dungeons.dungeons, []) as dungeons,
    coalesce(book_levels.levels, []) as levels,
    coalesce(book_areas.areas, []) as areas,
    coalesce(book_passages.passages, []) as passages,
    coalesce(book_disputes.disputes, []) as disputes
from sources
semi join covered using (source_id)
left join modules using (source_id)
left join book_dungeons using (source_id)
left join book_levels using (source_id)
left join book_areas using (source_id)
left join book_disputes using (source_id)
left join book_passages using (source_id)
where sources.kind = 'module'
