"""The `extract` and `catalog` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lorelake._cli.options import OutOption, WorldSizeOption, parse_world_size
from lorelake._cli.output import print_lines, say, say_kept
from lorelake._wording import plural
from lorelake_core.errors import InputError
from lorelake_core.maps.scenes.side_files import MAX_MEGAPIXELS

if TYPE_CHECKING:
    from lorelake_core.maps.outputs.scene_files import FinishedMap

MAX_LINES_LISTED = 20

MapArgument = Annotated[Path, typer.Argument(metavar="MAP", help="A PNG, JPEG, WebP, TIFF or BMP image.")]
MegapixelsOption = Annotated[int | None, typer.Option(min=1, help="The largest map to open. Default: 300.")]


def extract(
    image: MapArgument,
    out: OutOption,
    catalog: Annotated[Path | None, typer.Option(help="The classes. Default: the catalog beside the map.")] = None,
    heightmap: Annotated[Path | None, typer.Option(help="A grey image. Default: the one beside the map.")] = None,
    strategies: Annotated[
        Path | None, typer.Option(help="How to place objects. Default: the file beside the map, else lorelake's own.")
    ] = None,
    world_size: WorldSizeOption = None,
    seed: Annotated[
        int | None, typer.Option(help="For scatter and yaw. Default: scene_config.json's, else 42.")
    ] = None,
    shape_ground: Annotated[
        bool, typer.Option("--shape-ground", help="Lower the ground under paths and water, and level it under pads.")
    ] = False,
    max_megapixels: MegapixelsOption = None,
) -> None:
    """Write one map's scene.glb, extracted.json, masks, placements, roads and overlay. No lake is used.

    \b
    Examples:
      lorelake extract town.png --out build/town
      lorelake extract town.jpg --catalog classes.json --world-size 120x80 --out build/town
    """
    from lorelake._map import finish_map
    from lorelake_core.maps.outputs.scene_files import scene_files
    from lorelake_core.saving.folder import output_folder

    size = parse_world_size(world_size)
    finished, warnings = finish_map(
        image, catalog, heightmap, strategies, size, seed, max_megapixels or MAX_MEGAPIXELS, shape_ground
    )
    _warn(warnings)
    with output_folder(out, writer="extract") as folder:
        for name, content in scene_files(finished):
            folder.write(name, content)
    say_kept(folder.edited)
    print_lines([f"Wrote {plural(len(folder) - len(folder.edited), 'file')} to {out}.", *_summary(finished)])


def catalog(
    image: MapArgument,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A new file. Default: standard output.")] = None,
    max_megapixels: MegapixelsOption = None,
) -> None:
    """Draft a catalog from a map's colours, for you to name its classes.

    \b
    Examples:
      lorelake catalog town.png
      lorelake catalog town.png --out town.catalog.json
    """
    from lorelake_core.maps.scenes.catalog import parse_catalog
    from lorelake_core.maps.scenes.draft import MAX_COLOURS, draft_catalog
    from lorelake_core.saving.folder import make_folder
    from lorelake_core.saving.json_text import json_text

    if out is not None and out.exists():
        raise InputError(f"{out} exists already. Name a new file with --out.")
    draft = draft_catalog(image, max_megapixels or MAX_MEGAPIXELS)
    if out is None:
        print(json_text(draft), end="")
    else:
        make_folder(out.parent)
        with out.open("x", encoding="utf-8") as file:
            file.write(json_text(draft))
    _warn(parse_catalog(draft, "The draft").warnings)
    if len(draft["classes"]) == MAX_COLOURS:
        _warn([f"A draft stops at {MAX_COLOURS} colours. Check that this is a flat-colour map, and add any others."])
    say(f"Found {plural(len(draft['classes']), 'colour')}. Rename each class, and check its intent_type, a guess.")


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings[:MAX_LINES_LISTED]:
        say(f"warning: {warning}")


def _summary(finished: "FinishedMap") -> list[str]:

    from lorelake_core.maps.disputes.scenes import map_disputes
    from lorelake_core.maps.outputs.overlay import scene_facts

    scene, plan = finished.measured.scene, finished.plan
    counts = {"object": scene.instances, "placement": plan.placements, "road link": plan.road_links}
    found = [plural(len(rows), noun) for noun, rows in counts.items()]
    lines = [f"  {', '.join(facts)}" for facts in (scene_facts(scene), found)]
    disputes = map_disputes(scene, plan.placements)
    messages = [f"  {dispute.message}" for dispute in disputes if dispute.status == "open"]
    if messages:
        lines += [f"{plural(len(messages), 'open dispute')}:", *messages[:MAX_LINES_LISTED]]
    if len(messages) > MAX_LINES_LISTED:
        lines.append("  `lorelake run` and `lorelake audit` list the rest.")
    return lines
