-- The library's words that are one typing slip from a word of a query, those of the most books first.
with typed as (
    select unnest($words::struct(word varchar, form varchar)[], recursive := true)
),

known as (
    select
        word,
        form,
        count(distinct source_id) as book_count
    from search_words
    -- One slip cannot change both ends of a word.
    where
        left(word, 1) in (select left(typed.word, 1) from typed)
        or right(form, 1) in (select right(typed.form, 1) from typed)
    group by word, form
),

pairs as (
    select
        typed.word as typed_word,
        typed.form as typed_form,
        known.*,
        -- The distance counts bytes, so letters beyond ASCII each get a stand-in of one byte.
        regexp_replace(typed.word || known.word, '[[:ascii:]]', '', 'g') as wide_letters
    from typed
    inner join known on abs(length(typed.form) - length(known.form)) <= 2
),

measured as (
    select
        typed_word,
        word,
        book_count,
        if(
            wide_letters = '',
            damerau_levenshtein(typed_word, word),
            damerau_levenshtein(
                translate(typed_word, wide_letters, $stand_ins), translate(word, wide_letters, $stand_ins)
            )
        ) as slips,
        damerau_levenshtein(typed_form, form) as slips_in_singular
    from pairs
)

select
    typed_word,
    word
from measured
where least(slips, slips_in_singular) = 1
qualify row_number() over (partition by typed_word order by slips asc, book_count desc, word asc) <= $most::integer
order by slips asc, book_count desc, word asc
