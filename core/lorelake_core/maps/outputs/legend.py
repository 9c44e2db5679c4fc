"""The key under an overlay."""

from PIL import Image, ImageDraw

from lorelake_core.maps.outputs.drawing import INK, PAPER, Colour, font, lettered
from lorelake_core.maps.scenes.model import Scene, SceneClass

MAX_CLASSES_LISTED = 60
_MIN_WIDTH_PX = 900
_FULL_SIZE_WIDTH_PX = 1200  # the key grows with a wider picture, so that it can be read when all of it is in view
_LONGEST_NAME = 22
_GREY: Colour = (100, 100, 108)


def with_legend(picture: Image.Image, scene: Scene, title: str, unlabelled: int) -> Image.Image:
    width = max(picture.width, _MIN_WIDTH_PX)
    em = round(14 * max(1, width / _FULL_SIZE_WIDTH_PX))
    line, column_width = round(1.7 * em), 16 * em
    columns = (width - 2 * em) // column_width
    coloured = sorted((row for row in scene.classes if row.hex), key=lambda row: row.instance_count is None)
    listed = coloured[:MAX_CLASSES_LISTED]
    lines = 3 + -(-len(listed) // columns)

    page = Image.new("RGB", (width, picture.height + lines * line + 2 * em), PAPER)
    page.paste(picture, ((width - picture.width) // 2, 0))
    draw = ImageDraw.Draw(page)
    draw.line((0, picture.height, width, picture.height), fill=_GREY)
    top = picture.height + em
    draw.text((em, top), lettered(title) or "Map", fill=INK, font=font(round(1.25 * em)))
    draw.text((em, top + line), "   |   ".join(scene_facts(scene)), fill=_GREY, font=font(em))
    for position, row in enumerate(listed):
        x, y = em + position % columns * column_width, top + (2 + position // columns) * line + em // 3
        draw.rectangle((x, y, x + em, y + em), fill=row.hex, outline=_GREY)
        name, figure = _entry(row)
        draw.text((x + 1.5 * em, y - em // 8), name, fill=INK, font=font(em))
        draw.text((x + 2 * em + font(em).getlength(name), y - em // 8), figure, fill=_GREY, font=font(em))
    notes = "Boxes are objects, arrows are the fronts of placements, and grey lines are the road graph."
    if unlabelled:
        notes += f" Ids with no room: {unlabelled:,}."
    draw.text((em, top + (lines - 1) * line + em // 2), notes, fill=_GREY, font=font(round(0.9 * em)))
    return page


def scene_facts(scene: Scene) -> list[str]:
    """List the map's size, and the shares of its pixels that were repaired, off palette or unassigned."""
    shares = {"repaired": scene.repaired_pct, "off palette": scene.off_palette_pct, "unassigned": scene.unassigned_pct}
    sizes = [f"{scene.width_px} x {scene.height_px} px", f"{scene.width_m:g} x {scene.depth_m:g} m"]
    return sizes + [f"{share:g}% {word}" for word, share in shares.items() if share]


def _entry(row: SceneClass) -> tuple[str, str]:
    name = lettered(row.class_name) or str(row.hex)
    figure = f"{row.coverage_pct:.3g}%" if row.instance_count is None else f"x {row.instance_count:,}"
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "...", figure
