-- For each book, the share of its pages with text that OCR read.
select
    source_id,
    avg((text_origin = 'ocr')::integer) as ocr_share
from pages
where text_origin != 'none'
group by source_id
