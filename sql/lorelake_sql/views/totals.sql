-- The lake in one row.
select
    count(*) filter (where sources.kind = 'module') as books,
    count(*) filter (where sources.kind = 'scene') as maps,
    count(*) filter (where sources.status = 'empty') as empty,
    count(*) filter (where sources.status = 'failed') as failed,
    count(*) filter (where sources.status = 'pending') as pending,
    (select count(*) from pages) as pages,
    (select count(*) from dungeons) as dungeons,
    (select count(*) from areas) as areas,
    (select count(*) from instances) as objects,
    (
        select count(*) from disputes
        where disputes.status = 'open'
    ) as open_disputes,
    (
        select count(distinct corrections.correction_id) from corrections
        where corrections.status = 'applied'
    ) as corrections,
    (
        select count(distinct corrections.correction_id) from corrections
        where corrections.status = 'stale'
    ) as stale_corrections
from sources
