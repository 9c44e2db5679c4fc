-- What the monster filter suggests: every creature type, then the creatures that most books have.
with names as (
    select
        source_id,
        creature_type as name,
        true as is_type
    from monsters
    union all
    select
        source_id,
        lower(name) as name,
        false as is_type
    from monsters
)

select name
from names
semi join covered using (source_id)
where name is not null
group by name
order by bool_or(is_type) desc, count(distinct source_id) desc, name asc
limit 500
