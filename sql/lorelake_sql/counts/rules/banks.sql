-- For each candidate that reaches into the river's bounds: the real bank, if any, that holds all of it.
-- A line is one row of pixels across a vertical river, or one column across a horizontal one.
with recursive bank_cases as (
    select
        cases.ask_id,
        cases.source_id,
        cases.is_sideways,
        if(cases.is_sideways, scenes.width_px, scenes.height_px) as breadth,
        if(cases.is_sideways, scenes.height_px, scenes.width_px) as line_count
    from cases
    inner join scenes on cases.source_id = scenes.source_id
    where
        cases.ask_id in (
            select candidates.ask_id from candidates
            where candidates.needs_bank
        )
),

water as (
    select
        bank_cases.ask_id,
        unnest(if(bank_cases.is_sideways, range(ground.y0, ground.y1), range(ground.x0, ground.x1))) as line,
        if(bank_cases.is_sideways, ground.x0, ground.y0) as low,
        if(bank_cases.is_sideways, ground.x1, ground.y1) as high
    from bank_cases
    inner join ground on bank_cases.source_id = ground.source_id and ground.role = 'river'
),

spans as (
    select
        bank_cases.ask_id,
        bank_cases.breadth,
        lines.line,
        min(water.low) as low,
        max(water.high) as high
    from bank_cases
    cross join unnest(range(bank_cases.line_count)) as lines (line)
    left join water on bank_cases.ask_id = water.ask_id and lines.line = water.line
    group by bank_cases.ask_id, bank_cases.breadth, lines.line
),

shores as (
    -- Under a bridge, or past its end, the river is as wide as the nearest water before and after.
    select
        ask_id,
        line,
        breadth,
        least(last_value(low ignore nulls) over upstream, first_value(low ignore nulls) over downstream) as low,
        greatest(last_value(high ignore nulls) over upstream, first_value(high ignore nulls) over downstream) as high
    from spans
    window
        upstream as (partition by ask_id order by line rows between unbounded preceding and current row),
        downstream as (partition by ask_id order by line rows between current row and unbounded following)
),

pockets as (
    -- Land with water on both sides in its line: an island, or the inside of a loop.
    select
        water.ask_id,
        water.line,
        lag(water.high) over (partition by water.ask_id, water.line order by water.low) as pocket_low,
        water.low as pocket_high
    from water
    qualify pocket_low < pocket_high
),

land (ask_id, line, low, high, is_near) as (
    -- A pocket belongs to each bank from which one can walk to it.
    select
        shores.ask_id,
        shores.line,
        if(sides.is_near, 0, shores.high) as low,
        if(sides.is_near, shores.low, shores.breadth) as high,
        sides.is_near
    from shores
    cross join (values (true), (false)) as sides (is_near)
    union
    select
        pockets.ask_id,
        pockets.line,
        pockets.pocket_low,
        pockets.pocket_high,
        land.is_near
    from land
    cross join (values (-1), (1)) as steps (step)
    inner join pockets on land.ask_id = pockets.ask_id and land.line + steps.step = pockets.line
    where pockets.pocket_low < land.high and pockets.pocket_high > land.low
),

slices as (
    select
        ask_id,
        instance_id,
        unnest(if(is_sideways, range(y0, y1), range(x0, x1))) as line,
        if(is_sideways, y1 - y0, x1 - x0) as line_count,
        if(is_sideways, x0, y0) as low,
        if(is_sideways, x1, y1) as high
    from candidates
    where needs_bank
)

select
    slices.ask_id,
    slices.instance_id,
    count(*) filter (where land.is_near) = slices.line_count as is_near,
    count(*) filter (where not land.is_near) = slices.line_count as is_far
from slices
inner join land on slices.ask_id = land.ask_id and slices.line = land.line
where land.low <= slices.low and land.high >= slices.high
group by slices.ask_id, slices.instance_id, slices.line_count
