-- Each generated question with the answer recounted from its map, beside the generator's own.
select
    generator_records.* exclude (answer, boxes, trace),  -- noqa: AM04, RF03
    counts.answer,
    counts.instance_ids,
    counts.boxes,
    counts.points,
    counts.fault,
    json_merge_patch(
        to_json(counts.trace),
        json_object('seed', generator_records.seed, 'generator', generator_records.trace::json)
    )::varchar as trace,
    generator_records.answer as generator_answer,
    generator_records.boxes as generator_boxes,
    counts.fault is null and counts.answer = generator_records.answer
    and list_sort(counts.boxes) = list_sort(generator_records.boxes) as is_confirmed
from generator_records
inner join counts on generator_records.source_id = counts.source_id
order by generator_records.source_id
