-- The differences between two results of state.sql, after the recent changes of earlier runs.
with arrived as (
    select new_state.* from new_state
    where new_state.source_id not in (select old_state.source_id from old_state)
),

departed as (
    select old_state.* from old_state
    where old_state.source_id not in (select new_state.source_id from new_state)
),

differences as (
    select
        case when arrived.path in (select departed.path from departed) then 'changed' else 'added' end as change,
        arrived.source_id,
        arrived.path,
        null as dispute_id,
        case
            when arrived.status != 'ok' then concat_ws(': ', arrived.status, sources.error)
            when arrived.path in (select departed.path from departed) then 'new content'
        end as detail
    from arrived
    inner join sources on arrived.source_id = sources.source_id
    union all
    select
        'changed' as change,
        new_state.source_id,
        new_state.path,
        null as dispute_id,
        concat_ws(
            '; ',
            case when new_state.path != old_state.path then 'moved from ' || old_state.path end,
            case
                when new_state.status != old_state.status
                    then concat_ws(': ', 'was ' || old_state.status || ', now ' || new_state.status, sources.error)
                when new_state.digest is distinct from old_state.digest then 'read again, with a new result'
            end
        ) as detail
    from new_state
    inner join old_state on new_state.source_id = old_state.source_id
    inner join sources on new_state.source_id = sources.source_id
    where
        new_state.path != old_state.path
        or new_state.status != old_state.status
        or new_state.digest is distinct from old_state.digest
    union all
    select
        'removed' as change,
        departed.source_id,
        departed.path,
        null as dispute_id,
        null as detail
    from departed
    where departed.path not in (select arrived.path from arrived)
    union all
    select
        'disputed' as change,
        new_state.source_id,
        new_state.path,
        disputes.dispute_id,
        disputes.message as detail
    from disputes
    inner join new_state on disputes.source_id = new_state.source_id
    left join old_state on disputes.source_id = old_state.source_id
    where disputes.status = 'open' and list_contains(old_state.dispute_ids, disputes.dispute_id) is not true
)

select
    run_id,
    finished_at,
    is_last_run and coalesce(backfill_id = $this_backfill, false) as is_last_run,
    change,
    source_id,
    path,
    dispute_id,
    detail,
    backfill_id
from changes
where finished_at > $kept_since and run_id != $this_run
union all
select
    $this_run as run_id,
    $ended_at as finished_at,
    true as is_last_run,
    change,
    source_id,
    path,
    dispute_id,
    detail,
    $this_backfill as backfill_id
from differences
order by finished_at, run_id, source_id, dispute_id
