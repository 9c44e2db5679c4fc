-- Every row of every table belongs to a source of the library.
select distinct owned.source_id
from query_table($tables, true) as owned
anti join sources on owned.source_id = sources.source_id
-- Another run may have found the file and not yet reached `sources`.
anti join files on owned.source_id = files.source_id
where owned.source_id is not null
