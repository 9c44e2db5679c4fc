import hashlib
import re

import pytest

from lorelake_assets.library.settings import Settings
from lorelake_core.books.documents import loading
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.errors import InputError
from support.engine import files, run_steps, scan, states, table
from support.lakes import REPOSITORY, write_book, write_map


@pytest.mark.parametrize(
    ("write", "name", "setting", "too_low", "enough"),
    [
        (write_book, "keep.pdf", "max_file_mb", 0.0001, 1),
        (write_book, "keep.pdf", "max_pages", 1, 2),
        (write_map, "town.png", "max_megapixels", 0.009, 0.01),
    ],
)
def test_a_file_over_a_limit_fails_with_its_name_until_it_is_raised(
    library, lake, write, name, setting, too_low, enough
):
    write(library / name)
    run_steps(lake, library, **{setting: too_low})
    [row] = table(lake, "sources")
    assert row["status"] == "failed" and f"limit of {too_low}" in row["error"] and f"raise {setting}" in row["error"]
    run_steps(lake, **{setting: enough})
    assert states(lake) == {name: "ok"}


def test_lowering_a_limit_on_books_drops_nothing(library, lake):
    write_book(library / "keep.pdf")
    run_steps(lake, library)
    assert not run_steps(lake, max_pages=1, max_file_mb=0.0001).read and states(lake) == {"keep.pdf": "ok"}


def test_a_huge_file_is_refused_unread(library, lake, shelve, monkeypatch):
    monkeypatch.delattr(hashlib, "file_digest")
    scan(lake, shelve(library, "huge.pdf"), max_file_mb=1e-6)
    assert "huge.pdf is too large" in files(lake)["huge.pdf"]


def test_a_book_read_from_its_disk_reads_as_one_in_memory(library, monkeypatch):
    path = write_book(library / "Höhle.pdf")
    in_memory = read_pdf(path)
    monkeypatch.setattr(loading, "MAX_BYTES_IN_MEMORY", 0)
    assert read_pdf(path) == in_memory
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(InputError, match="cut short"):
        read_pdf(path)


def test_the_stated_limits_are_the_defaults():
    page = (REPOSITORY / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = {name: int(value.replace(",", "")) for name, value in re.findall(r"\| `(max_\w+)` \| ([\d,]+)", page)}
    assert stated == {name: value for name, value in Settings() if name.startswith("max_") and name != "max_usd"}
