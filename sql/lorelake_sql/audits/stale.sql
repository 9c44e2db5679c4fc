-- Corrections that no longer apply. Mend each in corrections.toml, or remove it with `lorelake correct undo ID`.
select
    correction_id,
    file,
    line,
    summary,
    message
from corrections
where status = 'stale'
order by line, file
