import json
import sys

import pytest

from lorelake._exports import export
from lorelake.survey import survey
from lorelake_core.errors import InputError
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store
from support.engine import run_steps
from support.lakes import EXAMPLES, write_book


def surveys(out):
    return {path.parts[-3]: json.loads(path.read_bytes()) for path in out.glob("*/stages/survey.json")}


def test_each_book_gets_the_index_that_a_survey_gives(example_lake, tmp_path):
    export(Store(example_lake), "osr-forge", tmp_path)

    assert len(surveys(tmp_path)) == 3
    for name, written in surveys(tmp_path).items():
        index = survey(EXAMPLES / "adventures" / name.replace(".forge", ".pdf")).model_dump(mode="json")
        assert written == {"schema_version": 1} | index


def test_books_with_nothing_to_convert_are_named(awkward, tmp_path):
    exported = export(Store(awkward.lake), "osr-forge", tmp_path)

    assert len(surveys(tmp_path)) == exported.total == 3
    assert "the file is not a PDF" in exported.skipped[0]
    assert "essay.pdf: It has no keyed site" in exported.skipped[1]
    with pytest.raises(LakeError, match="No book can be exported"):
        export(Store(awkward.lake), "osr-forge", tmp_path, only=["essay"])
    assert len(surveys(tmp_path)) == 3


def test_books_can_be_exported_one_after_another(awkward, tmp_path):
    for name in ("a/twin.pdf", "b/Twin.pdf"):
        export(Store(awkward.lake), "osr-forge", tmp_path, only=[name])

    assert surveys(tmp_path).keys() == {"a-twin.forge", "b-Twin.forge"}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="no book can have these names there")
def test_a_work_folder_has_the_name_that_osr_forge_looks_for_if_the_disk_allows(library, lake, tmp_path):
    exact = ["B2: The Keep", "B2? The Keep", "Tomb. ", "Cafe\u0301", f"{'Long ' * 20}1", f"{'Long ' * 20}2"]
    changed = {"..\\..\\up": "_.._up", "two\nlines": "two_lines", "x" * 251: "x" * 80}
    for stem in [*exact, *changed]:
        write_book(library / f"{stem}.pdf", title=f"Keep {len(list(library.iterdir()))}")
    run_steps(lake, library)

    export(Store(lake), "osr-forge", tmp_path / "out")

    assert surveys(tmp_path / "out").keys() == {f"{stem}.forge" for stem in [*exact, *changed.values()]}
    assert {path.name for path in tmp_path.iterdir()} == {"library", "lake", "out"}


def test_osr_forges_own_survey_is_not_overwritten(awkward, tmp_path):
    theirs = tmp_path / "a-twin.forge" / "stages" / "survey.json"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("{}")

    with pytest.raises(InputError, match="is in the way"):
        export(Store(awkward.lake), "osr-forge", tmp_path)
    assert surveys(tmp_path) == {"a-twin.forge": {}}
