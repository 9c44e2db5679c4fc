"""The `survey` command."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lorelake._cli.options import EffortOption, Format, MaxUsdOption, ModelOption, given
from lorelake._cli.output import confirm, print_json, print_rows, say
from lorelake._values import printable
from lorelake._wording import area_heading, ocr_note, page_range, plural

if TYPE_CHECKING:
    from lorelake_core.books.layout.explain import WeighedList

MAX_KEYS_LISTED = 12
AREA_COLUMNS = ("dungeon", "level", "key", "name", "kind", "source_pages")

# A line of a tree, and those under it.
Branch = tuple[str, list["Branch"]]


class Reader(StrEnum):
    LAYOUT = "layout"
    CLAUDE = "claude"


def survey(
    book: Annotated[Path, typer.Argument(help="A PDF.")],
    explain: Annotated[bool, typer.Option("--explain", help="Show why each list was taken or rejected.")] = False,
    ocr: Annotated[bool, typer.Option(help="Read scanned pages.")] = True,
    reader: Annotated[Reader, typer.Option(help="With no lake, Claude's answers are not kept.")] = Reader.LAYOUT,
    max_usd: MaxUsdOption = None,
    model: ModelOption = None,
    effort: EffortOption = None,
    window_pages: Annotated[int, typer.Option(min=1, help="Pages in one reading window.")] = 50,
    row_format: Annotated[Format, typer.Option("--format", help="table is a tree; csv is the areas.")] = Format.TABLE,
) -> None:
    """Print one book's index and disputes. No lake is used.

    \b
    Examples:
      lorelake survey book.pdf
      lorelake survey book.pdf --explain
      lorelake survey book.pdf --format json
      lorelake survey book.pdf --reader claude --max-usd 2
    """
    from lorelake._book import file_name, open_book
    from lorelake_core.books.disputes.books import judge
    from lorelake_core.books.layout.explain import weighed_lists
    from lorelake_core.books.layout.reader import read_layout
    from lorelake_core.books.lore.naming import final_title, titled

    document = open_book(book, ocr)
    answers = layout_answers = read_layout(document, window_pages)
    if reader is Reader.CLAUDE:
        from lorelake_core.books.claude.options import ClaudeOptions
        from lorelake_core.books.claude.reader import read_by_claude

        options = ClaudeOptions(**given(model=model, effort=effort))
        answers = read_by_claude(book, document, options, window_pages, max_usd, confirm)
        say(f"Claude's answers cost ${sum(answer.cost_usd for answer in answers):.2f}.")
    judged = judge(document, answers, layout_answers)
    title = final_title(document, file_name(book), reader, judged.survey["title"])
    index = (
        titled(judged.index, title).model_dump() if judged.index else judged.survey | {"title": title, "dungeons": []}
    )
    index["census_disputes"] = judged.open_messages
    lists = weighed_lists(layout_answers) if explain else []
    if row_format is Format.JSON:
        disputes = [asdict(dispute) | {"status": dispute.status} for dispute in judged.disputes]
        print_json(index | {"disputes": disputes} | ({"lists": list(map(asdict, lists))} if explain else {}))
    elif row_format is Format.CSV:
        print_rows(AREA_COLUMNS, list(_area_rows(index)), row_format)
    else:
        origins = [page.text_origin for page in document.pages if page.text_origin != "none"]
        note = ocr_note(origins.count("ocr") / max(len(origins), 1))
        trees = [((title or book.name) + (f" ({note})" if note else ""), list(_index_branches(index)))]
        if judged.open_messages:
            trees.append((plural(len(judged.open_messages), "open dispute"), _leaves(judged.open_messages)))
        if explain:
            trees.append((f"{plural(len(lists), 'list')} weighed", list(map(_list_branch, lists))))
        print(printable("\n\n".join("\n".join(_tree_lines(tree)) for tree in trees)))


def _area_rows(index: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    for dungeon in index["dungeons"]:
        for level in dungeon["levels"]:
            for area in level["areas"]:
                key = area["source_label"] or area["key"]
                yield dungeon["name"], level["number"], key, area["name"], area["kind"], area["source_pages"]


def _index_branches(index: dict[str, Any]) -> Iterator[Branch]:
    if index["description"]:
        yield f"Pitch: {index['description']}", []
    if index["hooks"]:
        yield "Hooks", _leaves(index["hooks"])
    if index["town"]["name"]:
        yield f"Town: {index['town']['name']}", _leaves(index["town"]["services"])
    for dungeon in index["dungeons"]:
        area_count = sum(len(level["areas"]) for level in dungeon["levels"])
        levels = list(map(_level_branch, dungeon["levels"]))
        yield f"{dungeon['name'] or dungeon['id']} ({plural(area_count, 'area')})", levels
    if not index["dungeons"]:
        yield "No keyed site", []
    if index["monster_names"]:
        yield f"Monsters: {', '.join(index['monster_names'])}", []


def _level_branch(level: dict[str, Any]) -> Branch:
    areas = []
    for area in level["areas"]:
        heading = area_heading(area["source_label"] or area["key"], area["name"])
        areas.append(f"{heading} ({area['kind']}, {page_range(area['source_pages'])})")
    maps = f", map on {page_range(level['map_pages'])}" if level["map_pages"] else ""
    return f"Level {level['number']}{maps}", _leaves(areas)


def _list_branch(weighed: "WeighedList") -> Branch:
    verdict = ("Taken" if weighed.is_taken else "Rejected") + (", a close call" if weighed.is_close_call else "")
    pages = page_range(range(weighed.first_page, weighed.last_page + 1))
    keys = ", ".join(weighed.keys[:MAX_KEYS_LISTED]) + (", …" if len(weighed.keys) > MAX_KEYS_LISTED else "")
    reasons = [f"{points:+.1f} {sign.replace('_', ' ')}" for sign, points in weighed.reasons.items() if points]
    return f"{verdict} ({weighed.score:+.1f}), {pages}: “{weighed.opening}”", _leaves([f"keys {keys}", *reasons])


def _leaves(lines: Sequence[str]) -> list[Branch]:
    return [(line, []) for line in lines]


def _tree_lines(branch: Branch) -> Iterator[str]:
    label, children = branch
    yield " ".join(label.split())
    for number, child in enumerate(children, start=1):
        first, rest = ("└─ ", "   ") if number == len(children) else ("├─ ", "│  ")
        for position, line in enumerate(_tree_lines(child)):
            yield (rest if position else first) + line
