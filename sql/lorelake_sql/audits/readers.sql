-- Where the layout reader and Claude differ, in the books that both have read.
with surveys as (
    select
        source_id,
        reader,
        json_extract(survey, '$.dungeons[*]') as sites,
        json_extract(survey, '$.dungeons[*].levels[*]') as site_levels,
        json_extract(survey, '$.dungeons[*].levels[*].areas[*]') as site_areas
    from merged_indexes
    qualify count(*) over (partition by source_id) > 1
),

listed as (
    select
        source_id,
        reader,
        unnest(site_areas) as area,
        generate_subscripts(site_areas, 1) as place
    from surveys
),

keyed as (
    select
        source_id,
        reader,
        place,
        json_extract_string(area, '$.key') as printed_key,
        list_min(try_cast(json_extract(area, '$.source_pages') as bigint[])) as page,
        -- `Room 4`, `4.` and `4` are one key.
        regexp_replace(
            regexp_replace(lower(printed_key), '^\pL{4,}\s+(\d)', '\1'), '[^\pL\pN]', '', 'g'
        ) as folded_key
    from listed
),

-- Two sites on one page can both have a key, so the readers' nth uses of it are paired.
numbered as (
    select
        source_id,
        reader,
        place,
        printed_key,
        page,
        row_number() over (partition by source_id, reader, folded_key, page order by place) as nth,
        folded_key
    from keyed
),

unpaired as (
    select
        source_id,
        reader,
        place,
        page,
        printed_key || coalesce(' (page ' || page || ')', '') as description
    from numbered
    qualify count(*) over (partition by source_id, folded_key, page, nth) = 1
),

differences as (
    select
        source_id,
        count(*) as area_count,
        string_agg(description, ', ' order by place) filter (where reader = 'layout') as only_layout,
        string_agg(description, ', ' order by place) filter (where reader = 'claude') as only_claude
    from unpaired
    group by source_id
)

select
    sources.name as file,
    len(layout.sites) as layout_dungeons,
    len(claude.sites) as claude_dungeons,
    len(layout.site_levels) as layout_levels,
    len(claude.site_levels) as claude_levels,
    len(layout.site_areas) as layout_areas,
    len(claude.site_areas) as claude_areas,
    differences.only_layout,
    differences.only_claude
from sources
inner join surveys as layout on sources.source_id = layout.source_id and layout.reader = 'layout'
inner join surveys as claude on sources.source_id = claude.source_id and claude.reader = 'claude'
left join differences on sources.source_id = differences.source_id
where differences.area_count > 0 or layout_dungeons != claude_dungeons or layout_levels != claude_levels
order by differences.area_count desc nulls last, sources.name asc, sources.source_id asc
