-- The best areas for some words, or without words the best dungeons, among the dungeons that pass the filters.
with terms as (
    select unnest($words::varchar[]) as word
),

wanted_monsters as (
    select unnest($monsters::varchar[]) as monster
),

monster_hits as (
    select
        search_entries.source_id,
        search_entries.dungeon_id,
        search_entries.position,
        wanted_monsters.monster
    from search_entries
    inner join wanted_monsters on contains(search_entries.monster_words, wanted_monsters.monster)
),

dungeon_monsters as (
    select
        source_id,
        dungeon_id,
        count(distinct monster) as monsters_found,
        list(distinct position) filter (where position > 0) as monster_positions
    from monster_hits
    group by source_id, dungeon_id
),

dungeon_sizes as (
    select
        source_id,
        dungeon_id,
        max(position) as area_count,
        any_value(system_words) as system_words
    from search_entries
    group by source_id, dungeon_id
),

candidates as (
    select
        dungeons.*,
        dungeon_sizes.area_count,
        coalesce(dungeon_monsters.monster_positions, []) as monster_positions,
        $party_level::integer is not null
        and coalesce(dungeons.min_party_level, dungeons.max_party_level) is null as is_level_unknown
    from dungeons
    inner join dungeon_sizes using (source_id, dungeon_id)
    left join dungeon_monsters using (source_id, dungeon_id)
    where
        coalesce(dungeon_monsters.monsters_found, 0) = len($monsters::varchar[])
        -- Each of these is null where the filter is not given or the book does not say.
        and (dungeon_sizes.area_count <= $max_areas::integer) is not false
        and (dungeons.min_party_level <= $party_level::integer) is not false
        and (dungeons.max_party_level >= $party_level::integer) is not false
        and contains(dungeon_sizes.system_words, $system::varchar) is not false
),

totals as (
    select count(*) as entry_count from search_entries
),

word_hits as (
    select
        search_entries.source_id,
        search_entries.dungeon_id,
        search_entries.position,
        terms.word,
        len(string_split(search_entries.words, terms.word)) - 1
        + 2 * contains(search_entries.name_words, terms.word)::integer
        + 2 * contains(search_entries.words, $phrase::varchar)::integer as frequency,
        -- Entries run to about 600 bytes.
        strlen(search_entries.words) / 600 as relative_length,
        totals.entry_count / count(*) over (partition by terms.word) as rarity
    from search_entries
    inner join terms on contains(search_entries.words, terms.word)
    cross join totals
),

word_scores as (
    -- BM25, with its usual constants.
    select
        source_id,
        dungeon_id,
        position,
        count(*) as words_found,
        sum(ln(1 + rarity) * frequency * 2.2 / (frequency + 1.2 * (0.25 + 0.75 * relative_length))) as score
    from word_hits
    group by source_id, dungeon_id, position
),

dungeons_with_every_word as (
    select
        source_id,
        dungeon_id
    from word_hits
    group by source_id, dungeon_id
    having count(distinct word) = len($words::varchar[])
),

matches as (
    -- An area that holds every word; or, where the words are spread over a dungeon, its best area alone.
    select word_scores.*
    from word_scores
    semi join dungeons_with_every_word using (source_id, dungeon_id)
    qualify
        word_scores.words_found = len($words::varchar[])
        or row_number() over (
            partition by word_scores.source_id, word_scores.dungeon_id
            order by word_scores.words_found desc, word_scores.score desc, word_scores.position asc
        ) = 1
    union all
    -- With no words, each dungeon once, at the first area with a wanted monster.
    select
        source_id,
        dungeon_id,
        coalesce(list_min(monster_positions), 0) as position,
        0 as words_found,
        len(monster_positions) / sqrt(area_count) as score
    from candidates
    where len($words::varchar[]) = 0
),

best as (
    select
        candidates.* exclude (position),
        matches.position,
        round(matches.score, 3) as score,
        row_number() over (
            order by
                candidates.is_level_unknown asc,
                matches.words_found desc,
                list_contains(candidates.monster_positions, matches.position) desc,
                round(matches.score, 3) desc,
                candidates.name asc,
                candidates.source_id asc,
                candidates.position asc,
                matches.position asc
        ) as rank,
        count(*) over () as match_count
    from matches
    inner join candidates using (source_id, dungeon_id)
    qualify rank <= $row_limit::bigint
),

origins as (
    select
        source_id,
        avg((text_origin = 'ocr')::integer) as ocr_share
    from pages
    semi join best using (source_id)
    where text_origin != 'none'
    group by source_id
)

select
    coalesce(nullif(modules.title, ''), sources.name) as book,
    best.name as dungeon,
    best.area_count,
    best.min_party_level,
    best.max_party_level,
    if(best.position > 0, coalesce(areas.source_label, areas.key), null) as key,
    areas.source_pages[1] as page,
    if(best.position = 0 and modules.description != '', modules.description, coalesce(areas.text, '')) as passage,
    best.score,
    sources.name as file,
    best.source_id,
    best.dungeon_id,
    if(best.position > 0, areas.area_id, null) as area_id,
    origins.ocr_share,
    best.match_count
from best
inner join sources using (source_id)
inner join modules using (source_id)
left join origins using (source_id)
-- A dungeon's own row takes its page from its first area.
inner join search_entries as shown
    on
        best.source_id = shown.source_id
        and best.dungeon_id = shown.dungeon_id
        and greatest(best.position, 1) = shown.position
inner join areas on shown.source_id = areas.source_id and shown.area_id = areas.area_id
order by best.rank
