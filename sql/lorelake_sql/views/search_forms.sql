-- For each word of a query, the forms in the library that are its own, or share its stem in their book's language.
with typed as (
    select unnest($words::struct(word varchar, form varchar, language varchar, stem varchar)[], recursive := true)
),

printed as (
    select distinct
        typed.word,
        search_words.form,
        search_words.language,
        search_words.stem
    from search_words
    inner join typed using (form, language)
),

stems as (
    -- A word typed without its accents still has the stem of the word as it is printed.
    select * from typed
    union
    select * from printed
)

select distinct
    stems.word,
    search_words.form,
    search_words.language
from search_words
inner join stems using (language, stem)
order by all
