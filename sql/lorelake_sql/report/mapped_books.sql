-- The books that have a drawn map.
select distinct source_id
from level_maps
semi join covered using (source_id)
order by source_id
