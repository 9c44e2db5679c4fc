-- In each reading of a book, every page lies in exactly one window.
with readings as (
    select distinct
        source_id,
        reader,
        reading
    from survey_answers
)

select
    readings.source_id,
    readings.reader,
    readings.reading,
    pages.page,
    count(survey_answers.first_page) as window_count
from readings
inner join pages on readings.source_id = pages.source_id
left join survey_answers
    on
        readings.source_id = survey_answers.source_id
        and readings.reader = survey_answers.reader
        and readings.reading = survey_answers.reading
        and pages.page between survey_answers.first_page and survey_answers.last_page
group by readings.source_id, readings.reader, readings.reading, pages.page
having window_count != 1
