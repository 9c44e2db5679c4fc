import json
import os
import re
import shutil
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from lorelake._exports import export
from lorelake._exports.markdown.blocks import BlockWriter, paragraphs
from lorelake._exports.markdown.dungeons import DungeonNote
from lorelake._exports.markdown.text import Note, escaped, heading_key, label, note_names, note_text
from lorelake._passages.blocks import Run
from lorelake._wording import entry_body
from lorelake_warehouse.store import Store
from support.awkward import MARKUP, write_awkward_book
from support.engine import run_steps

LINK = re.compile(r"(?<!\\)\[\[([^#|\]]*)(?:#([^|\]]*))?(?:\|[^|\]]*)?\]\]")
MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]<>#|$^~%=&;:!()-+.1aé \"'/?", "amp", "md", "<b>", "\x1b", "\x85", "\uffff"]
awkward_text = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def notes(vault):
    return {path.relative_to(vault).as_posix()[:-3]: path.read_text("utf-8") for path in vault.rglob("*.md")}


def broken_links(vault):
    texts, broken = notes(vault), []
    for target, heading in (link for text in texts.values() for link in LINK.findall(text)):
        headings = re.findall(r"^#+ (.*)", texts.get(target, ""), re.MULTILINE)
        if not (target in texts or (vault / target).is_file()) or (heading and headings.count(heading) != 1):
            broken.append((target, heading))
    return broken


@pytest.fixture(scope="module")
def vault(awkward, tmp_path_factory):
    out = tmp_path_factory.mktemp("vault")
    export(Store(awkward.lake), "markdown", out)
    return out


def test_every_link_resolves_and_every_note_is_linked(vault):
    linked = {target for text in notes(vault).values() for target, _ in LINK.findall(text)}

    assert broken_links(vault) == []
    assert notes(vault).keys() - linked == {"Library"}


def test_books_of_one_title_and_forbidden_names_each_get_a_note(vault):
    assert {path.name for path in (vault / "Books").iterdir()} == {
        "Tomb - ［［Part］］ ＃2 ｜ ＜b＞Why＜-b＞.md",
        "The Sunken Keep (twin).md",
        "THE SUNKEN KEEP (Twin)-2.md",
        "_Aux.md",
    }


def test_a_dungeon_has_its_key_with_monsters_and_references(vault):
    name = "Dungeons/The Sunken Keep (twin)/The Sunken Keep"
    text = notes(vault)[name]

    assert yaml.safe_load(text.split("---\n")[1])["areas"] == 5
    assert "### 3. Cellar\n\n*Page 1* · [[Monsters/Goblin|Goblin]] ×2\n\nThe floor of this chamber" in text
    assert f"A stair leads to [[{name}#5. Vault|area 5]]." in text
    assert f"    - [[{name}#3. Cellar|3. Cellar]] ×2" in notes(vault)["Monsters/Goblin"]


def test_a_map_is_cropped_and_its_pins_lead_to_their_areas(mapped, tmp_path):
    export(Store(mapped), "markdown", tmp_path)
    name = "Dungeons/The Sunken Keep/The Sunken Keep"
    path, links, plug_in = re.search(r"!\[\[(.*?)\]\]\n\n(.*)\n\n((?:>.*\n)+)", notes(tmp_path)[name]).groups()
    markers = json.loads((tmp_path / f"{path}.markers.json").read_bytes())["markers"]
    picture = Image.open(tmp_path / path)

    assert picture.size == (800, 640)
    assert f"> image: {path}\n" in plug_in
    assert ["#".join(link) for link in LINK.findall(links)] == [marker["link"] for marker in markers]
    assert markers[1]["link"] == f"{name}#2. Guard Room"
    assert (markers[1]["x"], markers[1]["y"]) == pytest.approx((0.5, 0.25), abs=0.01)
    assert any(red > 150 > 2 * green for red, green, _ in (picture.getpixel((400, y)) for y in range(120, 160)))
    assert broken_links(tmp_path) == []


def test_a_book_opens_its_pdf(vault, awkward):
    addresses = (re.search(r"\]\((file:.*)\)", text) for text in notes(vault).values())
    files = [url2pathname(urlparse(address[1]).path) for address in addresses if address]

    assert len(files) == 4
    assert set(files) < set(map(str, awkward.library.rglob("*.pdf")))


def test_a_books_markup_is_shown_as_its_words(vault):
    text = notes(vault)["Dungeons/The Sunken Keep (twin)/The Sunken Keep"]
    words = [child.content for token in MARKDOWN.parse(text) for child in token.children or () if child.type == "text"]

    assert any(MARKUP in run for run in words)
    assert not re.search(r"<script|(?<!\\)(%%|==|#tag|\$x)", text)


def test_a_few_books_make_a_whole_vault(awkward, tmp_path):
    export(Store(awkward.lake), "markdown", tmp_path, only=["a/twin.pdf"])

    assert [path.name for path in (tmp_path / "Books").iterdir()] == ["The Sunken Keep (twin).md"]
    assert broken_links(tmp_path) == []


def test_a_second_export_keeps_what_the_game_master_wrote_and_touches_nothing(awkward, vault, tmp_path):
    copy = shutil.copytree(vault, tmp_path / "vault")
    (copy / "Monsters" / "Goblin.md").write_text("They owe the party a favour.")
    (copy / "Books" / "Session 1.md").write_text("Mine.")
    before, files = notes(copy), [path for path in copy.glob("[!.]*/*") if path.is_file()]
    for path in files:
        os.utime(path, (0, 0))

    assert export(Store(awkward.lake), "markdown", copy).edited == [copy / "Monsters" / "Goblin.md"]
    assert notes(copy) == before
    assert {path.stat().st_mtime for path in files} == {0}


def test_a_book_that_has_changed_gives_its_notes_without_maps(library, lake, tmp_path):
    book = write_awkward_book(library / "keep.pdf", "The Keep", "")
    run_steps(lake, library)
    write_awkward_book(book, "Another Book Altogether", "")
    exported = export(Store(lake), "markdown", tmp_path / "vault")

    assert [line.partition(", or has changed")[0] for line in exported.skipped] == [
        f"the maps of {book}: The file is away"
    ]
    assert "Books/The Keep" in notes(tmp_path / "vault")
    assert broken_links(tmp_path / "vault") == []


def test_areas_that_obsidian_could_not_tell_apart_get_headings_that_it_can():
    def area(level, key, label):
        return {"area_id": f"d/{level}/{key}", "level": level, "key": key, "source_label": label, "name": ""}

    levels = [[area(1, "1", None), area(1, "key", "Key"), area(1, "a", "?")], [area(2, "1", "(1)"), area(2, "b", "1")]]
    dungeon = DungeonNote({"levels": [{"level": a[0]["level"], "areas": a} for a in levels]}, Note("D", "D"))
    headings = [LINK.fullmatch(dungeon.area_link(area["area_id"]))[2] for area in dungeon.areas]

    assert headings == ["1", "Key (level 1)", "? (level 1, 2)", "(1) (level 2)", "1 (level 2, 2)"]
    assert len(set(map(heading_key, headings))) == 5


@given(awkward_text)
def test_any_text_is_one_plain_paragraph(text):
    tokens = MARKDOWN.parse(escaped(text))

    assert [token.type for token in tokens] == (["paragraph_open", "inline", "paragraph_close"] if text.strip() else [])
    for token in tokens[1:2]:
        shown = " ".join(text.replace("\uffff", " ").split()).replace("\x1b", "\\x1b")
        assert [(child.type, child.content) for child in token.children] == [("text", shown)]


@given(st.lists(st.builds(Run, awkward_text, st.booleans(), st.booleans()), max_size=4))
def test_emphasis_never_turns_text_into_markup_or_markup_into_text(runs):
    tokens = MARKDOWN.parse(BlockWriter().line(runs))
    children = [child for token in tokens for child in token.children or ()]
    printed = "".join(run.text for run in runs).replace("\uffff", " ").replace("\x1b", "\\x1b")

    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.tag for child in children} <= {"", "strong", "em"}
    assert "".join(child.content for child in children).split() == printed.split()


@given(awkward_text)
def test_any_title_makes_a_link_a_file_name_and_a_property(title):
    [name] = note_names([title])

    assert LINK.fullmatch(Note(name, title).link())[1] == name
    assert not re.search(r'[<>:"/\\|?*#^\[\]]|^\.|[. ]$|\.md$', name)
    assert yaml.safe_load(note_text({"title": f"A{label(title)}"}, [])[4:-5]) == {"title": f"A{label(title)}"}


def test_a_books_bullets_become_a_list():
    assert paragraphs("Here:\n• A desk\n◦ A *key*\nThe end.") == "Here:\n\n- A desk\n    - A \\*key\\*\n\nThe end."


@pytest.mark.parametrize(
    ("text", "key", "name", "body"),
    [
        ("1. Gate. It is shut.", "1", "Gate", "It is shut."),
        ("(2) NORTH DOOR The way in.", "2", "NORTH DOOR", "The way in."),
        ("3. Goblins lurk here.", "3", "Goblins", "Goblins lurk here."),
        ("Kitchen\nPots.", "Kitchen", "Kitchen", "Pots."),
        ("1.10 Pit", "1", "", "1.10 Pit"),
    ],
)
def test_an_entry_does_not_repeat_its_heading(text, key, name, body):
    assert entry_body(text, key, name) == body
