import csv
import json
import shutil

from lorelake._correct import correct
from lorelake._exports import export
from lorelake_warehouse.store import Store


def test_every_export_of_a_book_holds_its_corrections(awkward, tmp_path):
    store, out = Store(shutil.copytree(awkward.lake, tmp_path / "lake")), tmp_path / "out"
    export(store, "markdown", out, only=["a/twin.pdf"])
    for fields in (
        {"action": "set", "title": "Mere Hold"},
        {"action": "rename-area", "area": "3", "key": "1.10", "name": "Well"},
        {"action": "split-dungeon", "area": "5", "name": "Ключ"},
    ):
        correct(store, "a/twin.pdf", fields | {"reason": "=Misread"})
    for kind in ("markdown", "csv", "osr-forge"):
        export(store, kind, out, only=["mere hold"])

    def column(table, name):
        return [row[name] for row in csv.DictReader((out / f"{table}.csv").read_text("utf-8-sig").splitlines(True))]

    survey = json.loads((out / "a-twin.forge" / "stages" / "survey.json").read_bytes())
    assert (survey["title"], [dungeon["id"] for dungeon in survey["dungeons"]]) == (
        "Mere Hold",
        ["the-sunken-keep", "dungeon-2"],
    )
    assert column("areas", "source_label") == ["", "", "'1.10", "", ""]
    assert column("corrections", "reason") == ["'=Misread"] * 3
    assert [path.name for path in (out / "Books").iterdir()] == ["Mere Hold.md"]
    assert "### 1.10. Well\n" in (out / "Dungeons" / "Mere Hold" / "Mere Hold.md").read_text("utf-8")
    assert "### 5. Vault\n" in (out / "Dungeons" / "Mere Hold" / "Ключ.md").read_text("utf-8")
