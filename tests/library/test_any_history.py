"""Whatever was done to a library, and whenever runs came between, the lake ends as a fresh one would."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.engine import run_steps, tables
from support.lakes import write_book, write_map
from support.maps import catalog, save_json

pytestmark = pytest.mark.slow

HISTORIES = int(os.environ.get("HISTORIES", 12))
ROOTS = ("one", "two")
FOLDERS = (*ROOTS, "one/deep", "one/shelf")
STEMS = ("a", "Höhle", "Ho\N{COMBINING DIAERESIS}hle")
PLACES = [f"{folder}/{stem}" for folder in FOLDERS for stem in STEMS]

changes = st.tuples(
    st.sampled_from(["book", "map", "catalog", "edit", "move", "swap", "copy", "delete", "move folder"]),
    st.integers(0, 11),
    st.sampled_from(PLACES),
)
nights = st.lists(st.lists(changes, min_size=1, max_size=4), min_size=2, max_size=4)


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    keys = [(1, 2, 3, 4, 5), (1, 2, 3, 4, 6, 7), ()]  # plain, disputed, and with no site
    return {
        ".pdf": [write_book(folder / "book.pdf", f"Keep {n}", keys[n]).read_bytes() for n in range(3)],
        ".png": [write_map(folder / "map.png", house=[(0, 0, 10 + n, 10)]).read_bytes() for n in range(3)],
    }


def sources_in(folder):
    return sorted(path for path in folder.rglob("*") if path.suffix in (".pdf", ".png"))


def apply(top, versions, action, number, place):
    present = sources_in(top)
    chosen = present[number % len(present)]
    target = (top / place).with_suffix({"book": ".pdf", "map": ".png"}.get(action, chosen.suffix))
    target.parent.mkdir(exist_ok=True)
    root = top / chosen.relative_to(top).parts[0]
    may_leave = len(sources_in(root)) > 1  # no library folder is left empty
    if action in ("book", "map", "edit"):
        path = chosen if action == "edit" else target
        path.write_bytes(versions[path.suffix][number % 3])
    if action in ("map", "catalog"):
        save_json(target.with_name("catalog.json"), catalog(house={"expected_count": number}))
    elif action == "copy":
        target.write_bytes(chosen.read_bytes())
    elif action == "swap" and target.exists() and not target.samefile(chosen):
        spare = target.rename(top / "spare")
        chosen.rename(target)
        spare.rename(chosen)
    elif action == "move" and may_leave:
        chosen.replace(target)
    elif action == "delete" and may_leave:
        chosen.unlink()
    elif action == "move folder" and chosen.parent != root and sources_in(root) != sources_in(chosen.parent):
        chosen.parent.rename(Path(tempfile.mkdtemp(dir=top / ROOTS[number % 2])) / "moved")


@settings(max_examples=HISTORIES)
@given(nights=nights)
def test_any_history_of_a_library_ends_as_a_fresh_run(tmp_path_factory, versions, nights):
    folder = tmp_path_factory.mktemp("history")
    top = folder / "library"
    roots = [top / name for name in ROOTS]
    for root, book in zip(roots, versions[".pdf"], strict=False):
        root.mkdir(parents=True)
        (root / "a.pdf").write_bytes(book)
    run_steps(folder / "lake", *roots)
    for night in nights:
        for change in night:
            apply(top, versions, *change)
        run_steps(folder / "lake")
    run_steps(folder / "fresh", *roots)
    fresh = tables(folder / "fresh")
    assert fresh["files"] and tables(folder / "lake") == fresh
