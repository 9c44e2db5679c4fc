-- The areas of each dungeon that has a dispute, in order.
select
    source_id,
    dungeon_id,
    list([coalesce(source_label, key), name] order by level, position) as areas
from areas
semi join covered using (source_id)
semi join disputes using (source_id, dungeon_id)
group by source_id, dungeon_id
