-- Disputes, worst first: open before settled, proven faults before doubts, and whole sites before single keys.
select
    disputes.dispute_id,
    disputes.source_id,
    disputes.kind,
    disputes.checked_against,
    disputes.dungeon_id,
    disputes.level,
    disputes.key,
    disputes.page,
    disputes.class_name,
    disputes.instance_id,
    disputes.reading,
    disputes.second_reading,
    disputes.message,
    disputes.fix,
    disputes.other_fix,
    disputes.line,
    disputes.verdict,
    disputes.status,
    dungeons.name as dungeon_name
from disputes
semi join covered using (source_id)
inner join sources on disputes.source_id = sources.source_id
left join dungeons on disputes.source_id = dungeons.source_id and disputes.dungeon_id = dungeons.dungeon_id
order by
    disputes.status != 'open',
    disputes.status = 'explained',
    disputes.verdict != 'overturned',
    case
        when disputes.kind in ('pages_unread', 'not_countable', 'answer_differs') then 1
        when disputes.kind in ('site_missing', 'level_not_printed', 'rooms_without_areas', 'list_rejected') then 2
        when disputes.kind = 'doubtful_site' then 2
        when disputes.kind in ('sites_run_together', 'site_split', 'class_missing', 'one_blob') then 3
        when disputes.kind in ('entry_missing', 'entry_not_printed', 'key_gap', 'key_range') then 4
        when starts_with(disputes.kind, 'placement_') then 6
        else 5
    end,
    sources.kind,
    sources.name,
    disputes.page,
    disputes.class_name,
    disputes.dispute_id
