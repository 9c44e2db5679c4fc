-- Each candidate with its box in the answer's pixels, and the reason that it is left out: null if it counts.
with placed as (
    select
        candidates.*,
        coalesce(footings.is_on_path, false) as is_on_path,
        footings.touches_bridge,
        footings.is_level_with_water and not footings.is_in_water as is_beside_water,
        banks.is_near != banks.is_far and not footings.is_in_water as has_bank,
        case
            when not candidates.is_in_bounds then candidates.is_near
            when candidates.along_bank and has_bank then banks.is_near
        end as is_on_near_side,
        -- A path through a territory hides it, so an object on that path is judged by the territory's bounds.
        territories.is_surrounded or (footings.is_on_path and territories.is_in_bounds) as is_within
    from candidates
    left join footings using (ask_id, instance_id)
    left join banks using (ask_id, instance_id)
    left join territories using (ask_id, instance_id)
)

select
    ask_id,
    instance_id,
    -- A generated map is smaller than its picture, and paints each object a margin inside its footprint.
    [edge * scale for edge in [x0 - margin_px, y0 - margin_px, x1 + margin_px, y1 + margin_px]] as box,
    case
        when is_on_near_side != is_near_side then 'other_side'
        when side is not null and is_on_near_side is null
            then case
                when touches_bridge and is_on_path then 'on_bridge'
                when has_bank then 'in_bend'
                when is_beside_water then 'between_banks'
                else 'astride'
            end
        when on_path and not is_on_path then 'off_path'
        when territory is not null and is_within is not true then 'outside_territory'
    end as reason
from placed
