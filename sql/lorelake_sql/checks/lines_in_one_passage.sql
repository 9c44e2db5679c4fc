-- Each body line of a book stands in exactly one passage.
with placed as (
    select
        source_id,
        unnest(lines) as line
    from passages
),

tallies as (
    select
        source_id,
        count(*) as placings,
        count(distinct line) as lines_placed,
        max(line) as last_line
    from placed
    group by source_id
),

printed as (
    select
        source_id,
        count(*) as body_lines
    from page_lines
    where role = 'body' and text != ''
    group by source_id
)

select
    tallies.*,
    printed.body_lines
from tallies
inner join printed using (source_id)
where [tallies.placings, tallies.lines_placed, tallies.last_line] != repeat([printed.body_lines], 3)
