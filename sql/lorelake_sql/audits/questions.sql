-- The balance of generated questions, by what is asked. `by_answer` is how many have each answer, and
-- `best_guess_pct` what a model would score by always giving the commonest.
with answers as (
    select
        task,
        target,
        coalesce(side, territory) as place,
        generator_answer as answer,
        count(*) as questions,
        count(*) filter (where not is_confirmed) as disputed,
        count(*) filter (where split = 'train') as train,
        count(*) filter (where split = 'validation') as validation,
        count(*) filter (where split = 'test') as test
    from questions
    group by all
)

select
    task,
    target,
    place,
    sum(questions)::bigint as questions,
    sum(disputed)::bigint as disputed,
    map(list(answer order by answer), list(questions order by answer)) as by_answer,
    round(100 * max(questions) / sum(questions), 1) as best_guess_pct,
    sum(train)::bigint as train,
    sum(validation)::bigint as validation,
    sum(test)::bigint as test
from answers
group by task, target, place
order by task, target, place
