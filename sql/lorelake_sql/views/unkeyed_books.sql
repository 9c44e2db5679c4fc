-- Every book that has text but no keyed site.
select
    modules.source_id,
    modules.title,
    sources.name as file,
    modules.system
from modules
inner join sources using (source_id)
anti join dungeons using (source_id)
semi join passages using (source_id)
order by sources.name, modules.source_id
