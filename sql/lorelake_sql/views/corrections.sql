-- Every correction, in the order that they are applied.
select
    correction_id,
    file,
    summary,
    reason,
    status,
    message
from corrections
order by line, file
