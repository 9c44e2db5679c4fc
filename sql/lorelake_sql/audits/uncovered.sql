-- Stretches of pages that no area or map covers. Those in the middle of a dungeon's key come first.
with area_pages as (
    select
        source_id,
        dungeon_id,
        unnest(source_pages) as page
    from areas
),

covered as (
    select
        source_id,
        page
    from area_pages
    union
    select
        source_id,
        unnest(map_pages) as page
    from levels
),

dungeon_spans as (
    select
        source_id,
        dungeon_id,
        min(page) as first_page,
        max(page) as last_page
    from area_pages
    group by source_id, dungeon_id
),

uncovered as (
    select
        pages.source_id,
        pages.page,
        pages.text,
        pages.is_unread,
        pages.page - row_number() over (partition by pages.source_id order by pages.page) as stretch
    from pages
    anti join covered on pages.source_id = covered.source_id and pages.page = covered.page
),

stretches as (
    select
        source_id,
        min(page) as first_page,
        max(page) as last_page,
        sum(length(text))::bigint as characters,
        count(*) filter (where is_unread) as unread_pages,
        arg_min(left(split_part(text, chr(10), 1), 60), page) filter (where text != '') as opening
    from uncovered
    group by source_id, stretch
)

select
    sources.name as file,
    stretches.first_page,
    stretches.last_page,
    dungeon_spans.dungeon_id as inside_dungeon,
    stretches.characters,
    stretches.unread_pages,
    stretches.opening
from stretches
inner join sources on stretches.source_id = sources.source_id
left join dungeon_spans
    on
        stretches.source_id = dungeon_spans.source_id
        and stretches.first_page between dungeon_spans.first_page and dungeon_spans.last_page
where sources.status in ('ok', 'empty')
-- Dungeons can interleave. The one that began last is the nearest.
qualify
    row_number() over (
        partition by stretches.source_id, stretches.first_page
        order by dungeon_spans.first_page desc, dungeon_spans.dungeon_id asc
    ) = 1
order by inside_dungeon is null, sources.name, sources.source_id, stretches.first_page
