-- Where a book's map prints the key that a dispute is about.
select
    disputes.dispute_id,
    [mismatches.x_pt - 8, mismatches.y_pt - 8, mismatches.x_pt + 8, mismatches.y_pt + 8] as box
from disputes
inner join map_mismatches as mismatches using (source_id, kind, key, page)
semi join covered using (source_id)
where mismatches.x_pt is not null
