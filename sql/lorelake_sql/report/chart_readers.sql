-- How many books each reader's index is in force for.
select
    reader,
    count(*) as total
from modules
semi join covered using (source_id)
group by reader
