"""Writes the report's page for each map, and the list of maps."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from urllib.parse import quote

from lorelake._report.class_pictures import ClassPicture, MapCrop, draw_map_crops
from lorelake._report.drawing import Drawing
from lorelake._report.object_shapes import ObjectShapes
from lorelake._report.site import SiteWriter, Source
from lorelake._values import Row
from lorelake_core.maps.scenes.count_words import what_was_counted
from lorelake_core.maps.scenes.record import SIDES
from lorelake_core.text.shell import shell_word

_THUMBNAIL_PX = 400


@dataclass(frozen=True)
class MapView:
    """The content of a map's page, computed from its row only if the page has to be rendered."""

    row: Row
    source: Source
    lake: str

    @cached_property
    def picture(self) -> ClassPicture:
        return ClassPicture.from_row(self.row)

    @cached_property
    def classes(self) -> list[Row]:
        return list(json.loads(self.row["classes"]))

    @cached_property
    def objects(self) -> list[Row]:
        return list(json.loads(self.row["objects"]))

    @cached_property
    def counts(self) -> list[Row]:
        """The side counts and then the generated questions, each with the objects that it counted."""
        asked = [*json.loads(self.row["sides"]), *json.loads(self.row["questions"])]
        return [self._count(number, count) for number, count in enumerate(asked)]

    @property
    def questions(self) -> list[Row]:
        return [count for count in self.counts if "split" in count]

    @cached_property
    def sides(self) -> list[str]:
        return [side for side in SIDES if any(count["side"] == side and "split" not in count for count in self.counts)]

    @property
    def side_table(self) -> list[Row]:
        """For each class or family that has objects: its count on each side, and how many are on none."""
        by_target: dict[str, dict[str, Row]] = {}
        for count in self.counts:
            if "split" not in count:
                by_target.setdefault(count["target"], {})[count["side"]] = count
        totals, table = Counter(each["class_name"] for each in self.objects), []
        catalog_order = [row[column] for column in ("class_name", "family") for row in self.classes]
        for target, counts in sorted(by_target.items(), key=lambda item: catalog_order.index(item[0])):
            if total := sum(totals[name] for name in self._members(target)):
                sided = {instance_id for count in counts.values() for instance_id in count["ids"]}
                table.append({"target": target, "counts": counts, "neither": total - len(sided)})
        return table

    @property
    def script_data(self) -> Row:
        shapes = ObjectShapes(self.picture.pixels, self.objects)
        return {
            "width": self.picture.width,
            "height": self.picture.height,
            "slots": list(self.picture.slots.items()),
            "objects": [
                each | {"pixel": pixel} for each, pixel in zip(self.objects, shapes.inner_pixels(), strict=True)
            ],
            "shapes": shapes.packed(),
            "ground": [row["class_name"] for row in self.classes if row["instance_count"] is None],
            "counts": [{key: count[key] for key in ("ids", "classes", "river", "caption")} for count in self.counts],
            "commands": [self._correction("drop-object"), self._correction("reclassify-object", "CLASS")],
        }

    def _correction(self, action: str, *more: str) -> list[str]:
        """Return a `correct` command's text before and after the pixel. Ids would not do: corrections renumber them."""
        rest = " ".join([*more, "--lake", shell_word(self.lake)])
        return [f"lorelake correct {action} {self.source.source_id} ", f' {rest} --reason "I checked it"']

    def _count(self, number: int, count: Row) -> Row:
        side, territory, on_path = count["side"], count.get("territory"), count.get("on_path", False)
        trace = {"side": side, "territory": territory, "on_path": on_path, "along_bank": False}
        counted = what_was_counted(trace | {"target_public_name": count["target"]})
        roles = ["river"] * bool(side) + ["path"] * on_path
        ground = [row["class_name"] for row in self.classes if row["role"] in roles]
        return count | {
            "number": number,
            "counted": counted,
            "ids": count["ids"] or [],
            "caption": f"{counted}: {len(count['ids'] or []):,}",
            "classes": [*self._members(count["target"]), *ground, *(self._members(territory) if territory else [])],
            "river": self._river_bounds if side else None,
        }

    def _members(self, name: str) -> list[str]:
        return [row["class_name"] for row in self.classes if name in (row["class_name"], row["family"])]

    @cached_property
    def _river_bounds(self) -> list[int] | None:
        rivers = [row for row in self.classes if row["role"] == "river" and row["x0"] is not None]
        edges = (("x0", min), ("y0", min), ("x1", max), ("y1", max))
        return [outermost(row[edge] for row in rivers) for edge, outermost in edges] if rivers else None


def write(site: SiteWriter) -> None:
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
            "name": source.name,
            "folder": "/".join(PurePath(source.path).parent.parts[1:][-2:]),
            "page": quote(source.page),
            "size": f"{picture.width} \N{MULTIPLICATION SIGN} {picture.height} px",
            "objects": row["object_count"],
            "disputes": row["open_disputes"],
            "classes": row["present_classes"],
        }
    site.draw(drawings)
    thumbnails = {source.source_id: _thumbnail(source) for source in sources if site.has(_thumbnail(source))}
    read = [facts[each] | {"picture": thumbnails.get(each)} for each in site.sources if each in facts]
    site.page("maps.html", "maps.html", maps=read, unread=[each for each in sources if each.source_id not in facts])


def _thumbnail(source: Source) -> str:
    return f"pictures/{source.source_id}.png"
