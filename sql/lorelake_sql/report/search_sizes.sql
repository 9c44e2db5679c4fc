-- The length of each entry, in the order that search_words.sql numbers them.
select strlen(words) as size
from search_entries
semi join covered using (source_id)
order by source_id, dungeon_id, position
