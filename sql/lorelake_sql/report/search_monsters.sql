-- Every name that a book gives a creature.
select distinct name
from monsters
semi join covered using (source_id)
