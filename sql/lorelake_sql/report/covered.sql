-- The sources that a report covers. Its other queries keep to these.
create table covered as
select unnest(string_split($source_ids, ' ')) as source_id
