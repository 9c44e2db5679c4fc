-- One question about one map, to be answered in its own pixels.
select
    $source_id::varchar as source_id,
    $target::varchar as target,
    $side::varchar as side,
    $along_bank::boolean as along_bank,
    $on_path::boolean as on_path,
    $territory::varchar as territory,
    true as needs_reasons,
    0 as margin_px,
    1 as scale
