import html
import json
import os
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lorelake._exports import export
from lorelake._exports.foundry.leveldb import database_files
from lorelake._exports.foundry.text import PageWriter
from lorelake._passages.blocks import Block, Paragraph, Run
from lorelake_warehouse.store import Store
from support.awkward import MARKUP
from support.drawn_maps import BOX, SPOTS, labelled_picture, write_mapped_book
from support.engine import run_steps
from support.lakes import REPOSITORY, command

FOUNDRY_CLI = REPOSITORY / ".venv/node-tools/node_modules/@foundryvtt/foundryvtt-cli/fvtt.mjs"
needs_foundry_cli = pytest.mark.skipif(not FOUNDRY_CLI.exists(), reason="needs the tool that `make test-slow` installs")
LINK = re.compile(r"@UUID\[([\w.]+)\]\{([^}]+)\}")
ENRICHER = re.compile(r"[@&]\w+\[|\[\[")


def manifest(module):
    return json.loads((module / "module.json").read_bytes())


def pack(module):
    return module / manifest(module)["packs"][0]["path"]


def adventure(module):
    log = (pack(module) / "000003.log").read_bytes()
    record = b"".join(log[start + 7 : start + 32768] for start in range(0, len(log), 32768))
    return json.loads(record[record.index(b'{"_id"') :])


def modules(lake, out, **options):
    export(Store(lake), "foundry", out, **options)
    return {manifest(path.parent)["title"]: path.parent for path in out.glob("*/module.json")}


def pages(document):
    return {
        f"JournalEntry.{journal['_id']}.JournalEntryPage.{page['_id']}": page
        for journal in document["journal"]
        for page in journal["pages"]
    }


def unpack(folder, scratch):
    """Open a pack with Foundry's tool, which rewrites its files as Foundry does, and return its documents."""
    out = scratch / "unpacked"
    shutil.rmtree(out, ignore_errors=True)
    arguments = ["package", "unpack", "-n", folder.name, "--in", folder.parent, "--out", out]
    settings = dict.fromkeys(("HOME", "APPDATA", "XDG_DATA_HOME"), str(scratch))
    subprocess.run(["node", FOUNDRY_CLI, *arguments], check=True, env=os.environ | settings)
    return [json.loads(path.read_bytes()) for path in out.iterdir()]


@pytest.mark.parametrize("version", [13, 14])
def test_a_scene_has_its_picture_its_grid_and_a_note_on_each_key(mapped, tmp_path, version):
    module = modules(mapped, tmp_path / "modules", foundry_version=version)["The Sunken Keep"]
    [scene] = adventure(module)["scenes"]
    background = scene["levels"][0]["background"] if version == 14 else scene["background"]
    known = pages(adventure(module))

    assert manifest(module)["id"] == module.name
    assert manifest(module)["compatibility"] == {"minimum": scene["_stats"]["coreVersion"], "maximum": str(version)}
    assert scene["_stats"]["coreVersion"] == {13: "12.331", 14: "14.359"}[version]
    assert Image.open(tmp_path / background["src"]).size == (800, 640)
    assert (scene["width"], scene["height"], scene["padding"], scene["grid"]) == (1000, 800, 0, {"type": 1, "size": 50})
    for note, (key, (x, y)) in zip(scene["notes"], SPOTS.items(), strict=True):
        assert known[f"JournalEntry.{note['entryId']}.JournalEntryPage.{note['pageId']}"]["name"].startswith(f"{key}. ")
        assert (note["x"], note["y"]) == pytest.approx((2.5 * (x - BOX[0]), 2.5 * (y - BOX[1])), abs=8)
        assert note["iconSize"] >= 32


def test_a_book_with_no_map_has_its_whole_text_with_structure_and_links(mapped, tmp_path):
    document = adventure(modules(mapped, tmp_path)["The Weeping Mill"])
    text = {page["name"]: page["text"]["content"] for page in pages(document).values()}
    [(target, words)] = LINK.findall(text["1. Yard"])

    assert document["scenes"] == []
    assert (pages(document)[target]["name"], words) == ("3. Wheel Pit", "#3")
    assert text["1. Yard"].count("<li") == 2
    assert "<strong>silver sickle</strong>" in text["2. Loft"]
    assert "Goblin ×2" in text["3. Wheel Pit"] and 'class="stat-block"' in text["3. Wheel Pit"]
    assert "The miller drowned" in text["Before the key"] and "<table" in text["After the key"]


def test_ids_are_legal_and_distinct_links_resolve_and_words_stay_words(awkward, tmp_path):
    found = modules(awkward.lake, tmp_path, foundry_version=13)
    documents = [adventure(module) for module in found.values()]
    ids = re.findall(r'"_id": "(.*?)"', json.dumps(documents))

    assert len(found) == 4
    assert len(set(ids)) == len(ids) and all(re.fullmatch(r"[a-zA-Z0-9]{16}", one) for one in ids)
    assert not re.search(r'"(name|label|text)": "("|[^"]*[<>{}])', json.dumps(documents))
    for document in documents:
        text = "".join(page["text"]["content"] for page in pages(document).values())
        targets = pages(document).keys() | {f"Scene.{scene['_id']}" for scene in document["scenes"]}
        assert {target for target, _ in LINK.findall(text)} <= targets
        assert "<script" not in text and not ENRICHER.search(LINK.sub("", html.unescape(text)))
        assert document["name"] == "Aux" or MARKUP in html.unescape(text).replace("\N{WORD JOINER}", "")


PIECES = [*"[]{}@& ", "@UUID", "@Embed", "[[/roll 1d6]]", "&Reference", "[Actor.x]", "<img>", "&lt;"]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@given(words, words, words, words)
def test_the_only_enricher_in_any_text_is_our_link(first, second, label, last):
    runs = [Run(first), Run(second), Run(label, area_id="a"), Run(last)]
    written = str(PageWriter(lambda area_id: "Our.page").write([Block("prose", [Paragraph(runs)])], 2))
    text = html.unescape(written)
    [(target, shown)] = LINK.findall(text)

    assert target == "Our.page" and not re.search(r"[<>{]|&lt;", shown)
    assert len(ENRICHER.findall(text)) == 1 and written.count("<") == 2


def test_another_lake_and_file_name_give_the_same_module(mapped, library, lake, tmp_path):
    write_mapped_book(library / "renamed.pdf", labelled_picture)
    run_steps(lake, library)
    first, second = (modules(one, tmp_path / name)["The Sunken Keep"] for one, name in ((mapped, "a"), (lake, "b")))

    assert first.name == second.name
    assert adventure(first) == adventure(second)


def test_a_version_that_is_not_written_is_refused(mapped, tmp_path):
    done = command("export", "--to", "foundry", "--foundry-version", 11, "--lake", mapped, "--out", tmp_path)

    assert done.returncode == 2 and "--foundry-version" in done.stderr


@pytest.mark.slow
@needs_foundry_cli
def test_foundrys_tool_unpacks_what_was_written_even_over_a_pack_that_it_has_opened(mapped, tmp_path):
    for version in (13, 14):
        module = modules(mapped, tmp_path / "modules", foundry_version=version)["The Sunken Keep"]
        written = adventure(module)
        assert unpack(pack(module), tmp_path) == [written | {"_key": f"!adventures!{written['_id']}"}]

    assert export(Store(mapped), "foundry", tmp_path / "modules").edited == []
    assert [document["scenes"] for document in unpack(pack(module), tmp_path)] == [written["scenes"]]


@pytest.mark.slow
@needs_foundry_cli
def test_foundrys_tool_reads_a_record_of_many_blocks(tmp_path):
    document = {"_id": "a" * 16, "name": "Long", "description": "Höhle " * 20_000}
    (tmp_path / "long").mkdir()
    for name, content in database_files({f"!adventures!{'a' * 16}": json.dumps(document).encode()}).items():
        (tmp_path / "long" / name).write_bytes(content)

    assert [found["description"] for found in unpack(tmp_path / "long", tmp_path)] == [document["description"]]
