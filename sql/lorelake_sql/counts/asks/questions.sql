-- What each generated question asks. The generator's own answer stays out of the recount.
select
    source_id,
    target,
    side,
    false as along_bank,
    task = 'person_path_count' as on_path,
    territory,
    true as needs_reasons,
    margin_px,
    scale
from generator_records
