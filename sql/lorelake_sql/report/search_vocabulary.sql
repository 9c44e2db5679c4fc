-- Every word of the books, with its form and stem. A book indexed before words were stemmed gives only its forms.
with unstemmed as (
    select
        source_id,
        unnest(string_split(words, ' ')) as word
    from search_entries
    where language is null
),

every_word as (
    select * from search_words
    union all by name
    select
        source_id,
        word,
        word as form,
        word as stem
    from unstemmed
)

select
    word,
    form,
    stem,
    language,
    count(distinct source_id) as book_count
from every_word
semi join covered using (source_id)
where word != ''
group by word, form, stem, language
order by word, stem, language
