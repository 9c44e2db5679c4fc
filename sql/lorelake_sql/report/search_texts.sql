-- One row per book, with the text of its entries in the order that search_words.sql numbers them.
with piece_positions as (
    select
        source_id,
        dungeon_id,
        position as first_position,
        unnest(generate_series(position, last_position)) as position
    from search_entries
    semi join covered using (source_id)
),

pieces as (
    select
        piece_positions.source_id,
        piece_positions.dungeon_id,
        piece_positions.first_position as position,
        list(
            { 'position': passages.position, 'page': passages.page, 'text': passages.text } order by passages.position
        ) as passages
    from piece_positions
    inner join passages using (source_id, position)
    group by piece_positions.source_id, piece_positions.dungeon_id, piece_positions.first_position
)

select
    search_entries.source_id,
    list(
        {
            'area_id': areas.area_id,
            'key': coalesce(areas.source_label, areas.key),
            'name': areas.name,
            'text': areas.text,
            'monster_words': search_entries.monster_words,
            'passages': pieces.passages
        }
        order by search_entries.dungeon_id, search_entries.position
    ) as entries
from search_entries
semi join covered using (source_id)
left join pieces using (source_id, dungeon_id, position)
left join areas using (source_id, area_id)
group by search_entries.source_id
