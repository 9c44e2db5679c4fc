"""`correct` and its actions."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lorelake._cli.options import Format, FormatOption, LakeOption, given
from lorelake._cli.output import Notices, print_lines, print_rows, say
from lorelake._wording import plural
from lorelake_core.errors import InputError
from lorelake_warehouse.store import Store

if TYPE_CHECKING:
    from lorelake_core.corrections.file import Entry

HELP = """Correct a book or a map, once and for good.

Each correction is an entry in LAKE/corrections.toml, and is in every table when the command returns.

\b
Examples:
  lorelake correct fix 3f9c01ab77d2
  lorelake correct rename-area salt-stair 3 --name "Brine Pool" --reason "The heading wraps"
  lorelake correct drop-object town.png 120,45 --reason "A smudge"
  lorelake correct undo
"""

app = typer.Typer(help=HELP, no_args_is_help=True, rich_markup_mode=None)

Book = Annotated[str, typer.Argument(help="The book's file or title, or some words of them.")]
Map = Annotated[str, typer.Argument(metavar="MAP", help="The map's file.")]
Area = Annotated[str, typer.Argument(help="Its key, its name, DUNGEON/KEY or its area_id.")]
Dungeon = Annotated[str, typer.Argument(help="Its id, its name or part of its name.")]
Dispute = Annotated[str, typer.Argument(help="Its id, from `lorelake audit disputes`.")]
Pixel = Annotated[str, typer.Argument(metavar="X,Y", help="A pixel in the object, or its instance_id.")]
Words = Annotated[str, typer.Argument(help="Some words that stand together in the passage.")]
PassagePage = Annotated[int | None, typer.Option(min=1, help="The PDF page that has those words.")]
MapPage = Annotated[int, typer.Option(min=1, help="The PDF page of the map.")]
Reason = Annotated[str, typer.Option(help="Why, for whoever reads the file later.")]
Name = Annotated[str | None, typer.Option(help="The name to give it.")]
Page = Annotated[int | None, typer.Option(min=1, help="The PDF page on which its entry starts.")]
Heading = Annotated[str | None, typer.Option(help="Some words of its entry's first line, if that is not found.")]
InDungeon = Annotated[str | None, typer.Option("--dungeon", help="The dungeon to put it in.")]
NewDungeon = Annotated[str | None, typer.Option(metavar="NAME", help="Put it in a new dungeon.")]
Level = Annotated[int | None, typer.Option(min=1, help="The level to put it in, which may be new.")]
After = Annotated[str | None, typer.Option(metavar="AREA", help="Put it just after this area.")]
Before = Annotated[str | None, typer.Option(metavar="AREA", help="Put it just before this area.")]


@app.command()
def fix(
    dispute: Dispute,
    name: Name = None,
    page: Page = None,
    heading: Heading = None,
    reason: Annotated[str | None, typer.Option(help="Why. Default: the dispute's message.")] = None,
    lake: LakeOption = None,
) -> None:
    """Make the correction that a dispute suggests."""
    from lorelake import _correct

    store = Store(lake)
    _report(store, _correct.fix(store, dispute, given(name=name, page=page, heading=heading), reason, Notices()))


@app.command()
def accept(dispute: Dispute, reason: Reason, lake: LakeOption = None) -> None:
    """Close a dispute, and keep the reading as it is."""
    from lorelake import _correct

    store = Store(lake)
    _report(store, _correct.accept(store, dispute, reason, Notices()))


@app.command()
def add_area(
    book: Book,
    key: Annotated[str, typer.Argument(help="Its printed key, or its name if it has none.")],
    reason: Reason,
    page: Page = None,
    name: Name = None,
    heading: Heading = None,
    dungeon: InDungeon = None,
    new_dungeon: NewDungeon = None,
    level: Level = None,
    after: After = None,
    before: Before = None,
    lake: LakeOption = None,
) -> None:
    """Add an area. Its name and text are found on the page."""
    area = given(key=key, page=page, name=name, heading=heading)
    place = given(dungeon=dungeon, new_dungeon=new_dungeon, level=level, after=after, before=before)
    _make(lake, book, "add-area", reason, area=area, **place)


@app.command()
def add_list(
    book: Book,
    page: Annotated[int, typer.Option(min=1, help="The PDF page on which the list starts.")],
    reason: Reason,
    heading: Annotated[str | None, typer.Option(help="Some words of its first entry's heading.")] = None,
    dungeon: InDungeon = None,
    new_dungeon: NewDungeon = None,
    level: Level = None,
    lake: LakeOption = None,
) -> None:
    """Add a whole list of areas, keyed or only named. By default it is a new dungeon."""
    place = given(dungeon=dungeon, new_dungeon=new_dungeon, level=level)
    _make(lake, book, "add-list", reason, list=given(page=page, heading=heading), **place)


@app.command()
def rename_area(
    book: Book,
    area: Area,
    reason: Reason,
    name: Name = None,
    key: Annotated[str | None, typer.Option(help="The key to give it.")] = None,
    lake: LakeOption = None,
) -> None:
    """Give an area another name or key."""
    _make(lake, book, "rename-area", reason, area=area, name=name, key=key)


@app.command()
def move_area(
    book: Book,
    area: Area,
    reason: Reason,
    page: Page = None,
    dungeon: InDungeon = None,
    new_dungeon: NewDungeon = None,
    level: Level = None,
    after: After = None,
    before: Before = None,
    lake: LakeOption = None,
) -> None:
    """Move an area to another dungeon, level, place or page."""
    place = given(dungeon=dungeon, new_dungeon=new_dungeon, level=level, after=after, before=before)
    _make(lake, book, "move-area", reason, area=area, page=page, **place)


@app.command()
def drop_area(book: Book, area: Area, reason: Reason, lake: LakeOption = None) -> None:
    """Remove an area."""
    _make(lake, book, "drop-area", reason, area=area)


@app.command()
def move_passage(
    book: Book,
    words: Words,
    reason: Reason,
    to: Annotated[str | None, typer.Option(metavar="AREA", help="The area to give it to. Default: none.")] = None,
    page: PassagePage = None,
    lake: LakeOption = None,
) -> None:
    """Give a paragraph, table or stat block to another area, or to none."""
    _make(lake, book, "move-passage", reason, passage=given(words=words, page=page), area=to)


@app.command()
def set_passage(
    book: Book,
    words: Words,
    kind: Annotated[str, typer.Option(help="heading, prose, read_aloud, list_item, table, stat_block or label.")],
    reason: Reason,
    page: PassagePage = None,
    lake: LakeOption = None,
) -> None:
    """Say what kind a passage is, such as read-aloud text."""
    _make(lake, book, "set-passage", reason, passage=given(words=words, page=page), kind=kind.replace("-", "_"))


@app.command()
def set_text(
    book: Book,
    area: Area,
    text: Annotated[str, typer.Argument(help="The words, with a line break between paragraphs.")],
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Replace the words under an area's heading with your own."""
    _make(lake, book, "set-text", reason, area=area, text=text)


@app.command()
def set_monsters(
    book: Book,
    area: Area,
    reason: Reason,
    monsters: Annotated[list[str] | None, typer.Argument(help='Each kind, such as "4 goblins" or ogre.')] = None,
    lake: LakeOption = None,
) -> None:
    """Say which creatures are in an area, and how many. Name none to empty it."""
    _make(lake, book, "set-monsters", reason, area=area, monsters=monsters or [])


@app.command()
def set_party_levels(
    book: Book,
    dungeon: Dungeon,
    levels: Annotated[str, typer.Argument(help="Such as 3, 2-4 or none.")],
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Say which party levels a dungeon is meant for."""
    if not re.fullmatch(r"none|[0-9]{1,2}( ?(-|–|to) ?[0-9]{1,2})?", levels.strip()):
        raise InputError(f"{levels!r} is no party level. Give one such as 3, a range such as 2-4, or none.")
    numbers = sorted(map(int, re.findall(r"\d+", levels)))
    _make(lake, book, "set-party-levels", reason, dungeon=dungeon, party_levels=numbers)


@app.command()
def place_pin(
    book: Book,
    area: Area,
    point: Annotated[str, typer.Argument(metavar="X,Y", help="In points from the top left of the page.")],
    page: MapPage,
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Pin an area on a map, in place of any pin that it has on that page."""
    _make(lake, book, "place-pin", reason, area=area, page=page, point=_numbers(point, "X,Y"))


@app.command()
def drop_pin(
    book: Book,
    area: Area,
    reason: Reason,
    page: Annotated[int | None, typer.Option(min=1, help="Only on this PDF page.")] = None,
    lake: LakeOption = None,
) -> None:
    """Take an area's pins off the maps."""
    _make(lake, book, "drop-pin", reason, area=area, page=page)


@app.command()
def set_map(
    book: Book,
    page: MapPage,
    reason: Reason,
    box: Annotated[str | None, typer.Option(metavar="X0,Y0,X1,Y1", help="Its edges on the page, in points.")] = None,
    grid: Annotated[float | None, typer.Option(min=0, help="A square's side in points, or 0 for no grid.")] = None,
    origin: Annotated[str | None, typer.Option(metavar="X,Y", help="A corner of any square.")] = None,
    area: Annotated[str | None, typer.Option(help="An area of the level that it shows.")] = None,
    at: Annotated[str | None, typer.Option(metavar="X,Y", help="A point on it, if the page has several.")] = None,
    lake: LakeOption = None,
) -> None:
    """Set a map's box, grid or level. If none was found there, this makes one."""
    places = {"box": _numbers(box, "X0,Y0,X1,Y1"), "grid_origin": _numbers(origin, "X,Y"), "point": _numbers(at, "X,Y")}
    _make(lake, book, "set-map", reason, page=page, grid_pt=grid, area=area, **places)


def _numbers(text: str | None, form: str) -> list[float] | None:
    if text is None:
        return None
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != form.count(",") + 1 or not all(re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", part) for part in parts):
        raise InputError(f"{text!r} is no place on a page. Give {form}, in points from its top left.")
    return list(map(float, parts))


@app.command()
def split_dungeon(
    book: Book,
    area: Area,
    name: Annotated[str, typer.Option(help="The new dungeon's name.")],
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Make a new dungeon of an area and all after it."""
    _make(lake, book, "split-dungeon", reason, area=area, name=name)


@app.command()
def merge_dungeon(
    book: Book,
    dungeon: Dungeon,
    into: Annotated[str, typer.Option(metavar="DUNGEON", help="The dungeon that takes its areas.")],
    reason: Reason,
    level: Annotated[int | None, typer.Option(min=1, help="The number that its first level takes there.")] = None,
    lake: LakeOption = None,
) -> None:
    """Make one dungeon a part of another."""
    _make(lake, book, "merge-dungeon", reason, dungeon=dungeon, into=into, level=level)


@app.command()
def rename_dungeon(
    book: Book,
    dungeon: Dungeon,
    name: Annotated[str, typer.Option(help="The name to give it.")],
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Give a dungeon another name, and so another id."""
    _make(lake, book, "rename-dungeon", reason, dungeon=dungeon, name=name)


@app.command()
def drop_dungeon(book: Book, dungeon: Dungeon, reason: Reason, lake: LakeOption = None) -> None:
    """Remove a dungeon and its areas."""
    _make(lake, book, "drop-dungeon", reason, dungeon=dungeon)


@app.command("set")
def set_field(
    book: Book,
    field: Annotated[
        str, typer.Argument(help="title, description, system, hooks, town_name, town_description or town_services.")
    ],
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="Several for hooks and town_services.")],
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Set a book's title, or another of its fields."""
    from lorelake_core.corrections.model import LIST_FIELDS, TEXT_FIELDS

    column = field.lower().replace("-", "_")
    if column not in TEXT_FIELDS + LIST_FIELDS:
        raise InputError(f"A book has no field {field!r} to set. Use one of: {', '.join(TEXT_FIELDS + LIST_FIELDS)}.")
    value = list(filter(None, values)) if column in LIST_FIELDS else " ".join(values)
    _make(lake, book, "set", reason, **{column: value})


@app.command()
def drop_object(scene: Map, pixel: Pixel, reason: Reason, lake: LakeOption = None) -> None:
    """Remove an object from a map."""
    _make(lake, scene, "drop-object", reason, object=pixel)


@app.command()
def reclassify_object(
    scene: Map,
    pixel: Pixel,
    class_name: Annotated[str, typer.Argument(metavar="CLASS", help="A class of the map's catalog.")],
    reason: Reason,
    lake: LakeOption = None,
) -> None:
    """Give a map's object another class."""
    _make(lake, scene, "reclassify-object", reason, object=pixel, class_name=class_name)


@app.command("list")
def list_corrections(lake: LakeOption = None, row_format: FormatOption = Format.TABLE) -> None:
    """List the corrections, and whether each applies."""
    from lorelake._unapplied import LISTED_COLUMNS, listed_corrections

    rows = [[row[name] for name in LISTED_COLUMNS] for row in listed_corrections(Store(lake))]
    print_rows(LISTED_COLUMNS, rows, row_format)


@app.command()
def undo(
    ids: Annotated[list[str] | None, typer.Argument(help="From `correct list`. Default: the file's last.")] = None,
    lake: LakeOption = None,
) -> None:
    """Remove corrections from the file and the tables."""
    from lorelake import _correct
    from lorelake_assets.launch.correcting import apply_corrections

    store, notices = Store(lake), Notices()
    gone, text = _correct.remove(store, ids or [], notices)
    # Said before the tables follow: if that failed in silence, a second try would remove another entry.
    print_lines(f"Undid {entry.correction_id}: {entry.correction.summary}" for entry in gone)
    say("Removed this from corrections.toml. To have it again, paste it back:")
    for line in text:
        say(f"  {line}")
    apply_corrections(store, notices, gone)
    _report(store, [])


@app.command()
def apply(lake: LakeOption = None) -> None:
    """Bring the tables up to date with the file, after an edit."""
    from lorelake_assets.launch.correcting import apply_corrections

    store = Store(lake)
    apply_corrections(store, Notices())
    print(f"{plural(_report(store, []), 'correction')} applied.")


def _make(lake: str | None, source: str, action: str, reason: str, **fields: Any) -> None:
    from lorelake import _correct

    store = Store(lake)
    _report(store, _correct.correct(store, source, {"action": action, "reason": reason, **given(**fields)}, Notices()))


def _report(store: Store, made: list["Entry"]) -> int:
    """Returns how many of the lake's corrections are applied."""
    from lorelake._unapplied import listed_corrections

    rows = listed_corrections(store)
    for correction_id, correction, _ in made:
        print_lines([f"Correction {correction_id}, in {correction.file}: {correction.summary}"])
        if correction.action == "add-area" and correction.area:
            opening = correction.area.heading and f'opens with "{correction.area.heading}"'
            print_lines([f"  Its entry {opening or 'was not found on the page'}."])
    for row in rows:
        if row["status"] != "applied":
            say(f"warning: {row['correction_id']} ({row['summary']}) is {row['status']}. {row['message']}")
    return len({row["correction_id"] for row in rows if row["status"] == "applied"})
