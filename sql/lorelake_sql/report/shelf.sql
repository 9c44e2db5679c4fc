-- One row per book, with what the library's filters ask of its dungeons. Entries are numbered as in search_words.sql.
with entries as (
    select
        source_id,
        dungeon_id,
        monster_words,
        language,
        row_number() over (order by source_id, dungeon_id, position) - 1 as entry
    from search_entries
    semi join covered using (source_id)
),

searched as (
    select
        source_id,
        dungeon_id,
        min(entry) as first_entry,
        count(*) - 1 as area_count,
        array_to_string(list_sort(list(distinct monster_words)), '') as monster_words
    from entries
    group by source_id, dungeon_id
),

book_entries as (
    -- Those outside the key come first.
    select
        source_id,
        any_value(language) as language,
        min(entry) as first_entry,
        count(*) as entry_count,
        count(*) filter (where dungeon_id = '') as outside_count
    from entries
    group by source_id
),

book_dungeons as (
    select
        dungeons.source_id,
        list(
            {
                'dungeon_id': dungeons.dungeon_id,
                'name': dungeons.name,
                'min_party_level': dungeons.min_party_level,
                'max_party_level': dungeons.max_party_level,
                'area_count': searched.area_count,
                'first_entry': searched.first_entry,
                'monster_words': searched.monster_words
            }
            order by dungeons.position
        ) as dungeons
    from dungeons
    inner join searched using (source_id, dungeon_id)
    group by dungeons.source_id
),

open_disputes as (
    select
        source_id,
        count(*) as dispute_count
    from disputes
    where status = 'open'
    group by source_id
),

origins as (
    select
        source_id,
        avg((text_origin = 'ocr')::integer) as ocr_share
    from pages
    semi join covered using (source_id)
    where text_origin != 'none'
    group by source_id
)

select
    sources.source_id,
    modules.system,
    origins.ocr_share,
    book_entries.language,
    coalesce(book_entries.first_entry, 0) as first_entry,
    coalesce(book_entries.entry_count, 0) as entry_count,
    coalesce(book_entries.outside_count, 0) as outside_count,
    coalesce(book_dungeons.dungeons, []) as dungeons,
    coalesce(open_disputes.dispute_count, 0) as dispute_count
from sources
semi join covered using (source_id)
left join modules using (source_id)
left join book_entries using (source_id)
left join book_dungeons using (source_id)
left join open_disputes using (source_id)
left join origins using (source_id)
where sources.kind = 'module'
