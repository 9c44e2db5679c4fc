-- Each folded word, with the entry of each of its uses, as the steps from one to the next.
-- An entry counts double, plus one if the word is in its name.
with entries as (
    select
        string_split(name_words, ' ') as name_words,
        string_split(words, ' ') as words,
        row_number() over (order by source_id, dungeon_id, position) - 1 as entry
    from search_entries
    semi join covered using (source_id)
),

hits as (
    select
        unnest(words) as word,
        unnest(list_transform(words, lambda one: 2 * entry + list_contains(name_words, one)::integer)) as hit
    from entries
),

postings as (
    select
        word,
        list_sort(list(hit::integer)) as hits
    from hits
    where word != ''
    group by word
)

select
    word,
    array_to_string(
        list_transform(list_zip(hits, list_prepend(0, hits), true), lambda pair: pair[1] - pair[2]), ','
    ) as steps
from postings
order by word
