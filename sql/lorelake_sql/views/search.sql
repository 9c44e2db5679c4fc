-- The best entries for some words, or without words the best dungeons, among those that pass the filters.
-- An entry is an area, a dungeon's or book's title and pitch, or a piece of the text outside the key.
-- The report's static/search.js ranks in the same way.
with forms as (
    select unnest(
        $forms::struct(term integer, form varchar, language varchar, weight double, is_guess boolean)[],
        recursive := true
    )
),

wanted_monsters as (
    select unnest($monsters::struct(monster integer, pattern varchar)[], recursive := true)
),

monster_hits as (
    select
        search_entries.source_id,
        search_entries.dungeon_id,
        search_entries.position,
        wanted_monsters.monster
    from search_entries
    inner join wanted_monsters on contains(search_entries.monster_words || ' ', wanted_monsters.pattern)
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
    -- The text outside the key counts as one more dungeon, whose id is empty.
    select
        source_id,
        dungeon_id,
        if(dungeon_id = '', null, max(position)) as area_count,
        max(max(system_words)) over (partition by source_id) as system_words
    from search_entries
    group by source_id, dungeon_id
),

candidates as (
    select
        dungeon_sizes.source_id,
        dungeon_sizes.dungeon_id,
        dungeon_sizes.area_count,
        dungeons.name,
        dungeons.position as dungeon_position,
        dungeons.min_party_level,
        dungeons.max_party_level,
        coalesce(dungeon_monsters.monster_positions, []) as monster_positions,
        $party_level::integer is not null
        and coalesce(dungeons.min_party_level, dungeons.max_party_level) is null as is_level_unknown
    from dungeon_sizes
    left join dungeons using (source_id, dungeon_id)
    left join dungeon_monsters using (source_id, dungeon_id)
    where
        coalesce(dungeon_monsters.monsters_found, 0) = (select count(distinct monster) from wanted_monsters)
        and (
            dungeons.source_id is not null
            or (dungeon_sizes.dungeon_id = '' and coalesce($max_areas::integer, $party_level::integer) is null)
        )
        -- Each of these is null where the filter is not given or the book does not say.
        and (dungeon_sizes.area_count <= $max_areas::integer) is not false
        and (dungeons.min_party_level <= $party_level::integer) is not false
        and (dungeons.max_party_level >= $party_level::integer) is not false
        and contains(dungeon_sizes.system_words, $system::varchar) is not false
),

entries as materialized (
    select
        source_id,
        dungeon_id,
        position,
        language,
        name_words,
        strlen(words) as size,
        -- Doubling the spaces lets two words side by side both match.
        regexp_extract_all(replace(words, ' ', '  '), $pattern::varchar) as found,
        case
            when position = 0 and contains(name_words, $phrase::varchar) then 2
            when contains(words, $phrase::varchar) then 1.5
            else 1
        end as phrase_weight
    from search_entries
    where $term_count::integer > 0
),

book_sizes as (
    select
        source_id,
        sum(size) / avg(sum(size)) over () as relative_size,
        count(*) over () as book_count,
        sum(count(*)) over () as entry_count
    from entries
    group by source_id
),

occurrences as (
    select
        * exclude (found),
        unnest(found) as padded_form
    from entries
),

term_hits as (
    select
        occurrences.source_id,
        occurrences.dungeon_id,
        occurrences.position,
        forms.term,
        bool_and(forms.is_guess) as is_guess,
        -- Entries run to about 600 bytes.
        any_value(occurrences.size) / 600 as relative_size,
        any_value(occurrences.phrase_weight) as phrase_weight,
        sum(forms.weight) + 2 * max(contains(occurrences.name_words, occurrences.padded_form)::integer) as frequency,
        count(*) over (partition by forms.term) as entries_with_term
    from occurrences
    inner join forms on occurrences.padded_form = ' ' || forms.form || ' '
    where forms.language is null or forms.language = occurrences.language
    group by occurrences.source_id, occurrences.dungeon_id, occurrences.position, forms.term
),

book_hits as (
    select
        source_id,
        sum(frequency) as frequency,
        count(*) over (partition by term) as books_with_term
    from term_hits
    group by source_id, term
),

book_scores as (
    -- BM25, with its usual constants. A sentence describes a book, whose words may lie pages apart.
    select
        book_hits.source_id,
        any_value(book_sizes.entry_count) as entry_count,
        sum(
            ln(1 + book_sizes.book_count / book_hits.books_with_term) * book_hits.frequency * 2.2
            / (book_hits.frequency + 1.2 * (0.25 + 0.75 * book_sizes.relative_size))
        ) as score
    from book_hits
    inner join book_sizes using (source_id)
    group by book_hits.source_id
),

entry_scores as (
    select
        term_hits.source_id,
        term_hits.dungeon_id,
        term_hits.position,
        count(*) as terms_found,
        bool_or(term_hits.is_guess) as has_guess,
        any_value(book_scores.score) + sum(
            term_hits.phrase_weight * ln(1 + book_scores.entry_count / term_hits.entries_with_term)
            * term_hits.frequency * 2.2 / (term_hits.frequency + 1.2 * (0.25 + 0.75 * term_hits.relative_size))
        ) as score
    from term_hits
    inner join book_scores using (source_id)
    group by term_hits.source_id, term_hits.dungeon_id, term_hits.position
),

dungeon_terms as (
    select
        source_id,
        dungeon_id,
        count(distinct term) = $term_count::integer as has_every_term,
        count(distinct term) filter (where not is_guess) < $term_count::integer as needs_guess
    from term_hits
    group by source_id, dungeon_id
),

matches as (
    -- A whole match is an entry that holds every word; or, where they are spread over a dungeon, its best area.
    select
        entry_scores.source_id,
        entry_scores.dungeon_id,
        entry_scores.position,
        entry_scores.score,
        entry_scores.has_guess or dungeon_terms.needs_guess as has_guess,
        entry_scores.terms_found = $term_count::integer as is_together,
        is_together or (
            dungeon_terms.has_every_term and entry_scores.dungeon_id != '' and row_number() over (
                partition by entry_scores.source_id, entry_scores.dungeon_id
                order by entry_scores.terms_found desc, entry_scores.score desc, entry_scores.position asc
            ) = 1
        ) as is_whole
    from entry_scores
    inner join dungeon_terms using (source_id, dungeon_id)
    union all
    -- With no words, each dungeon once, at the first area with a wanted monster.
    select
        source_id,
        dungeon_id,
        coalesce(list_min(monster_positions), 0) as position,
        len(monster_positions) / sqrt(area_count) as score,
        false as has_guess,
        true as is_together,
        true as is_whole
    from candidates
    where $term_count::integer = 0 and dungeon_id != ''
),

merits as (
    select
        candidates.*,
        matches.position,
        matches.is_whole,
        round(matches.score, 3) as score,
        case when not matches.is_whole then 'some' when matches.has_guess then 'spelling' else 'all' end as match,
        row_number() over (
            order by
                matches.is_together desc,
                list_contains(candidates.monster_positions, matches.position) desc,
                round(matches.score, 3) desc,
                candidates.name asc,
                candidates.source_id asc,
                candidates.dungeon_position asc,
                matches.position asc
        ) as merit
    from matches
    inner join candidates using (source_id, dungeon_id)
    where matches.is_whole or not $exact::boolean
),

turns as (
    -- Each dungeon shows its best three rows before any shows more.
    select
        *,
        (row_number() over (partition by is_whole, source_id, dungeon_id order by merit) - 1) // 3 as dungeon_turn
    from merits
),

book_turns as (
    -- So that a book of many lairs does not fill the screen either, each book shows six at a time.
    select
        *,
        (row_number() over (partition by is_whole, source_id order by dungeon_turn, merit) - 1) // 6 as book_turn
    from turns
),

best as (
    select
        *,
        row_number() over (
            order by
                is_whole desc,
                match = 'spelling' asc,
                is_level_unknown asc,
                if($term_count::integer = 0, 0, greatest(dungeon_turn, book_turn)) asc,
                merit asc
        ) as rank,
        count(*) over () as match_count
    from book_turns
    qualify rank <= $row_limit::bigint
),

shown as (
    -- A dungeon's own row takes its page from its first area.
    select
        best.*,
        search_entries.area_id,
        search_entries.last_position
    from best
    left join search_entries
        on
            best.source_id = search_entries.source_id
            and best.dungeon_id = search_entries.dungeon_id
            and if(best.dungeon_id = '', best.position, greatest(best.position, 1)) = search_entries.position
),

piece_positions as (
    select
        rank,
        source_id,
        unnest(generate_series(position, last_position)) as position
    from shown
),

pieces as (
    select
        piece_positions.rank,
        min(passages.page) as page,
        string_agg(passages.text, ' ' order by passages.position) as text
    from piece_positions
    inner join passages using (source_id, position)
    group by piece_positions.rank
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
    shown.name as dungeon,
    shown.area_count,
    shown.min_party_level,
    shown.max_party_level,
    if(shown.position > 0, coalesce(areas.source_label, areas.key), null) as key,
    coalesce(areas.source_pages[1], pieces.page, if(shown.dungeon_id = '', 1, null)) as page,
    coalesce(if(shown.position = 0, nullif(modules.description, ''), null), areas.text, pieces.text, '') as passage,
    shown.score,
    sources.name as file,
    shown.source_id,
    nullif(shown.dungeon_id, '') as dungeon_id,
    if(shown.position > 0, areas.area_id, null) as area_id,
    origins.ocr_share,
    shown.match,
    shown.match_count
from shown
inner join sources using (source_id)
inner join modules using (source_id)
left join origins using (source_id)
left join pieces using (rank)
left join areas on shown.source_id = areas.source_id and shown.area_id = areas.area_id
order by shown.rank
