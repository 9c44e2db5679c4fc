import json

import pytest

from lorelake._exports import export
from lorelake.survey import survey
from lorelake_core.errors import InputError
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.store import Store
from support.lakes import EXAMPLES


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


def test_osr_forges_own_survey_is_not_overwritten(awkward, tmp_path):
    theirs = tmp_path / "a-twin.forge" / "stages" / "survey.json"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("{}")

    with pytest.raises(InputError, match="is in the way"):
        export(Store(awkward.lake), "osr-forge", tmp_path)
    assert surveys(tmp_path) == {"a-twin.forge": {}}
