-- What Claude has cost for each book: the answers, and the calls that gave none. Copies of a book's pages paid once.
with books as (
    select
        fingerprint,
        min(source_id) as source_id
    from documents
    semi join covered using (source_id)
    group by fingerprint
)

select
    books.source_id,
    coalesce(sum(claude_calls.cost_usd) filter (where claude_calls.event = 'answered'), 0) as answered,
    coalesce(sum(claude_calls.cost_usd) filter (where claude_calls.event != 'answered'), 0) as failed
from claude_calls
inner join books on claude_calls.fingerprint = books.fingerprint
where claude_calls.cost_usd > 0
group by books.source_id
order by answered + failed desc, books.source_id asc
