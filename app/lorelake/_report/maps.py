"""A page for each map, and the list of them."""

from pathlib import PurePath
from urllib.parse import quote

from lorelake._report.class_pictures import ClassPicture, MapCrop, draw_map_crops
from lorelake._report.drawing import Drawing
from lorelake._report.map_view import MapView
from lorelake._report.site import Row, Site
from lorelake._report.sources import Source

_THUMBNAIL_PX = 400


def write(site: Site) -> None:
    sources = [source for source in site.sources.values() if source.kind == "scene"]
    if not sources:
        return
    facts, drawings = {}, []
    for row in site.each_row("maps"):
        source, picture = site.sources[row["source_id"]], ClassPicture.from_row(row)
        site.page(source.page, "map.html", source=source, view=MapView(row, source, str(site.store)))
        thumbnail = MapCrop(picture, (0, 0, picture.width, picture.height), _THUMBNAIL_PX)
        drawings.append(Drawing(source.source_id, draw_map_crops, {_thumbnail(source): thumbnail}))
        facts[source.source_id] = {
            "size": f"{picture.width} \N{MULTIPLICATION SIGN} {picture.height} px",
            "objects": row["object_count"],
            "disputes": row["open_disputes"],
            "classes": " ".join(picture.names),
        }
    site.draw(drawings)
    read = [source for source in sources if source.source_id in facts]
    site.page(
        "maps.html",
        "maps.html",
        maps=[_listed(site, source) | facts[source.source_id] for source in read],
        unread=[source for source in sources if source.source_id not in facts],
    )


def _listed(site: Site, source: Source) -> Row:
    path = PurePath(source.path)
    return {
        "name": source.name,
        "folder": "/".join(path.parent.parts[1:][-2:]),
        "page": quote(source.page),
        "picture": _thumbnail(source) if site.has(_thumbnail(source)) else None,
    }


def _thumbnail(source: Source) -> str:
    return f"pictures/{source.source_id}.png"
