-- A map's classes and its unassigned pixels add up to the whole image.
select
    scenes.source_id,
    scenes.unassigned_pct + coalesce(sum(scene_classes.coverage_pct), 0) as total_pct
from scenes
left join scene_classes on scenes.source_id = scene_classes.source_id
group by scenes.source_id, scenes.unassigned_pct
-- Each share is rounded to three decimals.
having abs(total_pct - 100) > 0.001 * (count(*) + 1)
