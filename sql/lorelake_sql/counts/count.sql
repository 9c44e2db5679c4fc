-- One count with its witnesses and trace, or else the fault in the question.
select
    source_id,
    answer,
    instance_ids,
    boxes,
    points,
    trace,
    fault
from counts
