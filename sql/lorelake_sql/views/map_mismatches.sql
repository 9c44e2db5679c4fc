-- Where a well-read map and its level's key differ: a key with no entry, an entry with no key, or a key printed twice.
with pinned as (
    select
        source_id,
        area_id,
        map_id,
        count(*) as pin_count,
        min({ 'x': x_pt, 'y': y_pt }) as spot
    from area_pins
    group by source_id, area_id, map_id
),

level_sizes as (
    select
        areas.source_id,
        areas.dungeon_id,
        areas.level,
        count(distinct areas.area_id) as area_count,
        count(distinct pinned.area_id) as pinned_count
    from areas
    left join pinned using (source_id, area_id)
    group by areas.source_id, areas.dungeon_id, areas.level
),

-- A map on which many keys were not found says more about the reading than about the book.
well_read as (
    select level_maps.*
    from level_maps
    inner join level_sizes using (source_id, dungeon_id, level)
    where level_sizes.pinned_count >= greatest(4, 0.8 * level_sizes.area_count)
),

keys_on_its_sites as (
    select
        areas.source_id,
        areas.key,
        well_read.map_id
    from areas
    inner join well_read using (source_id, dungeon_id)
    union
    select
        areas.source_id,
        areas.key,
        pinned.map_id
    from areas
    inner join pinned using (source_id, area_id)
),

stray_labels as (
    select
        map_labels.source_id,
        map_labels.map_id,
        map_labels.label,
        min({ 'x': map_labels.x_pt, 'y': map_labels.y_pt }) as spot
    from map_labels
    anti join keys_on_its_sites as keyed
        on map_labels.source_id = keyed.source_id and map_labels.map_id = keyed.map_id and map_labels.label = keyed.key
    group by map_labels.source_id, map_labels.map_id, map_labels.label
),

first_maps as (
    select
        source_id,
        dungeon_id,
        level,
        min(map_id) as map_id
    from well_read
    group by source_id, dungeon_id, level
),

mismatches as (
    select
        source_id,
        map_id,
        'map_key_without_entry' as kind,
        label as key,
        spot
    from stray_labels
    union all
    select
        areas.source_id,
        first_maps.map_id,
        'entry_not_on_map' as kind,
        areas.key,
        null as spot
    from areas
    inner join first_maps using (source_id, dungeon_id, level)
    anti join pinned using (source_id, area_id)
    where length(areas.key) <= 6 -- a longer one is the name of a place with no key
    union all
    select
        pinned.source_id,
        pinned.map_id,
        'key_twice_on_map' as kind,
        areas.key,
        pinned.spot
    from pinned
    inner join areas using (source_id, area_id)
    where pinned.pin_count > 1
)

select distinct on (mismatches.source_id, mismatches.map_id, mismatches.kind, mismatches.key)
    mismatches.source_id,
    mismatches.map_id,
    mismatches.kind,
    mismatches.key,
    well_read.dungeon_id,
    well_read.level,
    well_read.page,
    mismatches.spot.x as x_pt,
    mismatches.spot.y as y_pt
from mismatches
inner join well_read using (source_id, map_id)
order by mismatches.source_id, mismatches.map_id, mismatches.kind, mismatches.key, x_pt
