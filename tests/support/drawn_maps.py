"""Builds books that print a map: as a picture, in strips, as vector art, or under the text."""

import pymupdf

from support.lakes import ROOM_TEXT, ROOMS
from support.pdfs import build_pdf, heading

BOX = (100, 140, 500, 460)
SQUARE = 20
# The centre of each room on the page.
SPOTS = {1: (160, 200), 2: (300, 220), 3: (440, 200), 4: (400, 380), 5: (200, 400)}


def key_pages(keys=SPOTS):
    entries = [part for key in keys for part in (heading(f"{key}. {ROOMS[(key - 1) % len(ROOMS)]}"), ROOM_TEXT)]
    return [[heading("The Sunken Keep", size=22), *entries]]


def draw_plan(page, has_grid=True):
    for x in range(BOX[0], BOX[2] + 1, SQUARE) if has_grid else ():
        page.draw_line((x, BOX[1]), (x, BOX[3]), color=(0.75, 0.75, 0.75), width=0.6)
    for y in range(BOX[1], BOX[3] + 1, SQUARE) if has_grid else ():
        page.draw_line((BOX[0], y), (BOX[2], y), color=(0.75, 0.75, 0.75), width=0.6)
    page.draw_rect(BOX, width=2)
    for key, (x, y) in SPOTS.items():
        page.draw_circle((x, y), 27 + 3 * key, fill=(1, 1, 1), width=2)


def write_keys(page, spots=SPOTS):
    for key, (x, y) in spots.items():
        page.insert_text((x - 4.5 * len(str(key)), y + 6), str(key), fontsize=16, fontname="hebo")


def paste_plan(page, strips=1, has_grid=True, has_keys=False, box=BOX):
    """Put the part of the plan's page that lies in `box` on this one, as pictures of two pixels to a point."""
    with pymupdf.open() as scratch:
        draw_plan(plan := scratch.new_page(width=612, height=792), has_grid)
        write_keys(plan, SPOTS if has_keys else {})
        step = (box[3] - box[1]) / strips
        for top in (box[1] + step * strip for strip in range(strips)):
            strip = (box[0], top, box[2], top + step)
            picture = plan.get_pixmap(matrix=pymupdf.Matrix(2, 2), clip=strip)
            page.insert_image(strip, stream=picture.tobytes(), overlay=False)


def write_mapped_book(path, *painters):
    """A page of five entries, and then a page for each function that draws on one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with build_pdf(key_pages()) as pdf:
        for paint in painters:
            paint(pdf.new_page(width=612, height=792))
        path.write_bytes(pdf.tobytes(no_new_id=True, deflate=True))
    return path


def write_paragraph(page):
    """Enough text that the page is not taken for a scan."""
    page.insert_textbox((54, 600, 558, 700), f"{ROOM_TEXT} " * 2, fontsize=10)


def labelled_picture(page):
    write_paragraph(page)
    paste_plan(page)
    write_keys(page)
