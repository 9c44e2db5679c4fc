-- Each page that a dispute names, with its lines and the headings of its areas.
with disputed as (
    select distinct
        source_id,
        page
    from disputes
    semi join covered using (source_id)
),

printed as (
    select
        source_id,
        page,
        list(
            { 'position': position, 'text': text, 'box': [x0, y0, x1, y1], 'size': size, 'is_bold': is_bold }
            order by position
        ) as lines
    from page_lines
    semi join disputed using (source_id, page)
    where role = 'body'
    group by source_id, page
),

headed as (
    select
        areas.source_id,
        disputed.page,
        list(
            {
                'area_id': areas.area_id, 'dungeon_id': areas.dungeon_id, 'level': areas.level, 'key': areas.key,
                'label': coalesce(areas.source_label, areas.key), 'box': areas.box
            } order by areas.dungeon_id, areas.level, areas.position
        ) as headings
    from areas
    inner join disputed on areas.source_id = disputed.source_id and areas.source_pages[1] = disputed.page
    where areas.box is not null
    group by areas.source_id, disputed.page
)

select
    pages.source_id,
    pages.page,
    pages.width_pt,
    pages.height_pt,
    coalesce(printed.lines, []) as lines,
    coalesce(headed.headings, []) as headings
from pages
semi join disputed using (source_id, page)
left join printed on pages.source_id = printed.source_id and pages.page = printed.page
left join headed on pages.source_id = headed.source_id and pages.page = headed.page
