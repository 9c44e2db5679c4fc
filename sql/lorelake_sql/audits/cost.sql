-- What Claude has cost for each book, failed calls included. Unconfirmed money is the most that calls in a batch,
-- or with no end seen, may add.
with latest_events as (
    select *
    from claude_calls
    where event not in ('wanted', 'excused')
    qualify row_number() over (
        partition by call_id order by event not in ('sent', 'submitted') desc, event = 'submitted' desc
    ) = 1
)

select
    arg_max(book, happened_at) as book,
    count(*) filter (where event = 'answered') as answers,
    count(*) filter (where event not in ('answered', 'sent', 'submitted')) as failed_calls,
    count(*) filter (where event in ('sent', 'submitted') and submission_id is not null) as in_batches,
    sum(input_tokens)::bigint as input_tokens,
    sum(output_tokens)::bigint as output_tokens,
    round(sum(cost_usd), 6) as cost_usd,
    round(coalesce(sum(cost_usd) filter (where event != 'answered'), 0), 6) as failed_usd,
    round(sum(unconfirmed_usd), 6) as unconfirmed_usd,
    arg_max(error, happened_at) as last_error
from latest_events
group by fingerprint
order by cost_usd desc, book asc
