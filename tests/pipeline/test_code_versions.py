"""A step's version follows what its code does, and nothing else."""

import itertools
import json

import pytest

from lorelake_assets.incremental import code_versions
from lorelake_assets.incremental.code_versions import module_version, query_version
from lorelake_assets.incremental.step import LazyFunction
from lorelake_assets.steps.pipeline import SOURCE_STEPS
from lorelake_sql import Query
from support.lakes import refresh, write_book

FILES = {
    "__init__.py": "",
    "step.py": 'from PACKAGE import helper\n\ndef compute():\n    """Old words."""\n    return helper.size()\n',
    "helper.py": 'def size():\n    from PACKAGE.late import LIMIT\n    return LIMIT, open(f"{LIMIT}.toml")  # why\n',
    "late.py": "LIMIT = 1\n",
    "unused.py": "OTHER = 1\n",
    "words.toml": "rooms = ['crypt']  # places\n",
}
_numbers = itertools.count()


def forget_versions():
    for function in (module_version, code_versions._summary):
        function.cache_clear()


@pytest.fixture
def versions_round_an_edit(tmp_path, monkeypatch):
    def versions(file, old, new):
        package = tmp_path / f"lorelake_trial{next(_numbers)}"
        package.mkdir()
        for name, text in FILES.items():
            (package / name).write_text(text.replace("PACKAGE", package.name))
        monkeypatch.syspath_prepend(tmp_path)
        before = module_version(f"{package.name}.step")
        text = (package / file).read_text()
        assert old in text
        (package / file).write_bytes(text.replace(old, new).encode())
        forget_versions()
        return before, module_version(f"{package.name}.step")

    return versions


@pytest.mark.parametrize(
    ("file", "old", "new", "is_redone"),
    [
        ("step.py", "Old words.", "New words.", False),
        ("helper.py", "# why", "# another reason", False),
        ("helper.py", "\n", "\r\n\r\n", False),
        ("words.toml", "# places", "", False),
        ("unused.py", "1", "2", False),
        ("step.py", "helper.size()", "helper.size", True),
        ("late.py", "1", "1.0", True),
        ("words.toml", "crypt", "tomb", True),
    ],
)
def test_only_an_edit_that_can_change_rows_changes_the_version(versions_round_an_edit, file, old, new, is_redone):
    before, after = versions_round_an_edit(file, old, new)
    assert (before != after) == is_redone


def test_a_query_keeps_its_version_through_comments_and_layout():
    versions = [query_version(Query("", text)) for text in ("select '--a'", "-- Why.\nselect\n  '--a'", "select '--b'")]
    assert versions[0] == versions[1] != versions[2]


def test_a_new_pymupdf_redoes_only_the_steps_that_open_a_pdf(monkeypatch):
    def versions():
        forget_versions()
        return {step.name: type(step).code_versions.func(step) for step in SOURCE_STEPS}

    before, installed = versions(), code_versions.library_version
    assert installed("pymupdf")[0].isdigit()
    with monkeypatch.context() as patch:
        patch.setattr(code_versions, "library_version", lambda name: "99" if name == "pymupdf" else installed(name))
        after = versions()
    forget_versions()
    assert [name for name in before if before[name] != after[name]] == ["pages", "drawings"]


def test_every_library_of_a_step_has_a_known_version_and_books_and_maps_share_no_code(monkeypatch):
    libraries, modules = set(), []
    installed, source_file = code_versions.library_version, code_versions._source_file
    monkeypatch.setattr(code_versions, "library_version", lambda name: libraries.add(name) or installed(name))
    monkeypatch.setattr(code_versions, "_source_file", lambda name: modules.append(name) or source_file(name))
    for step in SOURCE_STEPS:
        for kind, compute in step.compute.items():
            if isinstance(compute, LazyFunction):
                modules.clear()
                module_version.__wrapped__(compute.module)
                other = "lorelake_core.maps" if kind == "module" else "lorelake_core.books"
                assert [name for name in modules if name.startswith(other)] == [], step.name
    assert {"pymupdf", "numpy", "PIL", "skimage"} <= libraries
    assert [name for name in libraries if not installed(name)[0].isdigit()] == []


@pytest.mark.parametrize("content", [b"torn", b"[]", json.dumps({"key": 1}).encode()])
def test_damaged_summaries_are_made_again(library, lake, content):
    refresh(lake, write_book(library / "keep.pdf"))
    (lake / code_versions.SUMMARIES_FILE).write_bytes(content)
    assert not refresh(lake).read
    assert len(json.loads((lake / code_versions.SUMMARIES_FILE).read_bytes())) > 50
