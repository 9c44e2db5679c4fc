-- How much of each book or map was read, and what its second reading rests on.
with page_counts as (
    select
        source_id,
        count(*) as page_count,
        count(*) filter (where text_origin != 'none') as with_text
    from pages
    group by source_id
),

area_counts as (
    select
        source_id,
        count(*) as area_count
    from areas
    group by source_id
),

census_grounds as (
    select
        source_id,
        list_sort(list_distinct(flatten(list(
            case reader
                when 'layout' then json_extract_string(evidence, '$.grounds[*]')
                else [reader || ' census']
            end
        )))) as grounds
    from survey_answers
    where reading = 'census'
    group by source_id
),

class_counts as (
    select
        source_id,
        coalesce(sum(instance_count), 0) as object_count,
        count(coalesce(expected_count, expected_coverage_pct)) as expectation_count
    from scene_classes
    group by source_id
)

select
    sources.name as file,
    sources.status,
    coalesce(
        format('{} of {} pages', page_counts.with_text, page_counts.page_count),
        format('{:.1f}% of pixels', scenes.coverage_pct - scenes.off_palette_pct)
    ) as read,
    coalesce(area_counts.area_count, 0) as areas,
    coalesce(class_counts.object_count, 0) as objects,
    case
        when len(census_grounds.grounds) > 0 then array_to_string(census_grounds.grounds, ', ')
        when class_counts.expectation_count > 0 then 'catalog expectations'
        else 'none: no independent evidence'
    end as second_reading
from sources
left join page_counts on sources.source_id = page_counts.source_id
left join area_counts on sources.source_id = area_counts.source_id
left join census_grounds on sources.source_id = census_grounds.source_id
left join scenes on sources.source_id = scenes.source_id
left join class_counts on sources.source_id = class_counts.source_id
where sources.status != 'failed'
order by sources.kind, sources.name, sources.source_id
