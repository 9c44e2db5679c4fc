-- Every generated map in the order of export, with its question if it has been read, and its first open dispute.
with copies as (
    select
        source_id,
        min(path) as path,
        list(inputs ->> 'path' order by path) as exact_paths
    from files
    where (inputs ->> 'record') is not null
    group by source_id
),

open_disputes as (
    select
        source_id,
        min(message) as dispute
    from disputes
    where status = 'open'
    group by source_id
)

select
    copies.source_id,
    copies.path,
    sources.status,
    sources.error,
    copies.exact_paths,
    open_disputes.dispute,
    questions.is_confirmed,
    questions.question_id,
    questions.task,
    questions.split,
    questions.pair_id,
    coalesce(questions.difficulty_bin, 0) as difficulty_bin,
    questions.prompts,
    questions.answer,
    questions.boxes,
    questions.trace,
    questions.image_path,
    questions.image_width_px,
    questions.image_height_px,
    questions.image_sha256
from copies
left join sources using (source_id)
left join questions using (source_id)
left join open_disputes using (source_id)
order by list_position(['train', 'validation', 'test'], questions.split), questions.question_id, copies.source_id
