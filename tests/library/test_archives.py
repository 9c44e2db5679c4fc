import hashlib
import os
import random
import struct
import sys
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import pymupdf
import pytest

from lorelake._book import open_book
from lorelake_assets.launch.forgetting import forget_paths
from lorelake_assets.library import archives
from lorelake_assets.library.clutter import is_clutter
from lorelake_assets.library.files import files_by_source, unseen_files
from lorelake_assets.library.settings_file import load_settings
from lorelake_core.books.documents import loading
from lorelake_core.books.documents.archives import listing, unpacking
from lorelake_core.books.documents.archives.listing import ArchiveLimits, list_archive
from lorelake_core.books.documents.archives.unpacking import open_bytes
from lorelake_core.books.documents.pdf import read_pdf
from lorelake_core.errors import InputError
from lorelake_warehouse.snapshot import Snapshot
from lorelake_warehouse.store import Store
from support.archives import portfolio, zipped
from support.engine import files, scan, table
from support.lakes import write_book

A, B = b"%PDF one", b"%PDF two"
ZEROS = bytes(10**6)
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
# Where a field lies in a member's entry in the ZIP's directory, and its type.
FIELDS = {"flags": (8, "<H"), "method": (10, "<H"), "packed": (20, "<L"), "size": (24, "<L")}


@pytest.fixture
def listed(tmp_path, monkeypatch):
    """Maps each entry of an archive to its bytes, as they are opened again by path, or to its error."""
    monkeypatch.setattr(listing, "FREE_BYTES", 10**4)

    def look(content, name="bundle.zip", **limits):
        (path := tmp_path / name).write_bytes(content)
        found = {}
        for entry in list_archive(path, ArchiveLimits(**limits), is_clutter).entries:
            found[entry.name] = entry.error
            if not entry.error:
                with open_bytes(path / entry.name) as file:
                    found[entry.name] = file.read()
                assert hashlib.sha256(found[entry.name]).hexdigest() == entry.sha256
        return found

    return look


def misstated(content, **fields):
    """The ZIP with other values in the directory's entry for its last member."""
    changed = bytearray(content)
    for name, value in fields.items():
        offset, form = FIELDS[name]
        struct.pack_into(form, changed, content.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def unseen(lake):
    return {Path(path).name for path in unseen_files(Snapshot(Store(lake)), load_settings(Store(lake)))}


@pytest.mark.parametrize("method", METHODS)
def test_a_shops_zip_gives_its_books_and_nothing_else(listed, method):
    long = A + random.Random(1).randbytes(5000) * 4
    members = [
        ("Bundle/", b""),
        ("Bundle/Tomb.PDF", long),
        ("Bundle/._Tomb.PDF", b"fork"),
        ("__MACOSX/Bundle/Tomb.PDF", b"fork"),
        ("Bundle/.stversions/old.pdf", B),
        ("Bundle\\Maps\\key.pdf", B),
        ("Bundle/Maps/level 1.jpg", b"picture"),
        ("Bundle/extras.zip", zipped({"deep/more.pdf": B, "parts.pdf": portfolio({"Höhle.pdf": A})})),
    ]
    assert listed(zipped(members, method)) == {
        "Bundle/Tomb.PDF": long,
        "Bundle/Maps/key.pdf": B,
        "Bundle/extras.zip/deep/more.pdf": B,
        "Bundle/extras.zip/parts.pdf/Höhle.pdf": A,
    }


@pytest.mark.parametrize("written", ["Höhle".encode("cp437"), "Höhle".encode(), "Ho\u0308hle".encode()])
def test_a_name_with_no_stated_encoding_reads_as_its_maker_saw_it(listed, written):
    filler = "X" * len(written)
    assert listed(zipped({f"{filler}.pdf": A}).replace(filler.encode(), written)) == {"Höhle.pdf": A}


def test_a_second_name_in_unicode_is_preferred(listed):
    info, name = zipfile.ZipInfo("____.pdf"), "Вход.pdf".encode()
    info.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"____.pdf")) + name
    assert listed(zipped([(info, A)])) == {"Вход.pdf": A}


def test_no_name_leaves_its_archive_or_hides_another(listed, tmp_path):
    (tmp_path / "out.pdf").write_bytes(b"on the disk")
    names = ["../out.pdf", "/out.pdf", "..\\.\\out.pdf", "out (2).pdf", "a.pdf", "a.pdf/b.pdf"]
    found = listed(zipped([(name, b"%PDF " + name.encode()) for name in names]))
    assert {name: content[5:].decode() for name, content in found.items()} == dict(
        zip(["out.pdf", "out (3).pdf", "out (4).pdf", "out (2).pdf", "a (2).pdf", "a.pdf/b.pdf"], names, strict=True)
    )
    assert {path.name for path in tmp_path.iterdir()} == {"bundle.zip", "out.pdf"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"flags": 1}, "password"),
        ({"method": 9}, "(deflate64)"),
        ({"method": 12}, "damaged"),
        ({"size": 3}, "not of the size stated"),
        ({"size": 2**32 - 2}, "raise max_file_mb"),
        ({"size": 10**6}, "raise max_archive_ratio"),
    ],
)
def test_a_member_that_cannot_be_read_fails_alone(listed, fields, cause):
    found = listed(misstated(zipped({"a.pdf": A, "b.pdf": B}), **fields))
    assert found["a.pdf"] == A and cause in found["b.pdf"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cut short"),
        (zipped({"a.pdf": A})[:-10], "cut short"),
        (zipped({"a.pdf": A})[:50].ljust(500, b"\0"), "cut short"),
        (zipped({"a.pdf": A, "b.zip": zipped({"b.pdf": B})}, zipfile.ZIP_STORED)[:-110], "cut short"),
        (b"<html>Sign in</html>", "not a ZIP"),
    ],
    ids=["empty", "half", "preallocated", "cut-after-an-inner-zip", "web-page"],
)
def test_a_broken_zip_is_one_failure(listed, content, cause):
    [(name, error)] = listed(content).items()
    assert name == "" and cause in error


def test_no_damage_to_a_zip_raises_or_gives_other_bytes(listed):
    chance = random.Random(16)
    wholes = [zipped({"a.pdf": A, "in.zip": zipped({"b.pdf": B}, method)}, method) for method in METHODS]
    for _ in range(300):
        content = bytearray(chance.choice(wholes))
        for _ in range(chance.randint(1, 3)):
            content[chance.randrange(len(content))] = chance.choice([0, 1, 128, 255])
        assert all(isinstance(found, str) or found in (A, B) for found in listed(bytes(content)).values())


@pytest.mark.parametrize("method", METHODS[1:3])
def test_a_bomb_that_understates_its_size_is_not_expanded(listed, method):
    bomb = misstated(zipped({"bomb.pdf": ZEROS * 20}, method), size=5000)
    tracemalloc.start()
    found, (_, peak_bytes) = listed(bomb), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "not of the size stated" in found["bomb.pdf"] and peak_bytes < 10 * len(ZEROS)


@pytest.mark.parametrize(
    ("name", "content", "limit", "enough"),
    [
        ("a.zip", zipped({"a.pdf": ZEROS}), {"max_archive_ratio": 200}, 2000),
        ("a.zip", misstated(zipped({"a.pdf": ZEROS}), packed=10**5), {"max_archive_ratio": 200}, None),
        (
            "a.zip",
            zipped({"in.zip": zipped({f"{n}.pdf": bytes(9000) for n in range(9)})}),
            {"max_archive_ratio": 9},
            999,
        ),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"a.pdf": A})})}), {"max_archive_depth": 2}, 3),
        ("a.zip", zipped({"a.pdf": A, "b.zip": zipped({"b.pdf": B})}), {"max_archive_files": 1}, 3),
        ("a.pdf", portfolio({"a.pdf": ZEROS}), {"max_archive_ratio": 200}, 2000),
        ("a.pdf", portfolio({"a.pdf": A}), {"max_file_mb": 1e-6}, 1),
        ("a.pdf", portfolio({"b.pdf": portfolio({"a.pdf": A})}), {"max_archive_depth": 1}, 2),
    ],
    ids=["ratio", "overstated", "sum", "depth", "files", "portfolio-ratio", "portfolio-size", "portfolio-depth"],
)
def test_an_archive_over_a_limit_is_refused_in_one_line(listed, name, content, limit, enough):
    [setting], [error] = limit, listed(content, name, **limit).values()
    assert f"raise {setting} in" in error
    assert not enough or all(isinstance(found, bytes) for found in listed(content, name, **{setting: enough}).values())


def test_zips_of_many_zips_are_one_failure(listed):
    content = A
    for _ in range(5):
        content = zipped({f"{number}.zip": content for number in range(4)})
    [(name, error)] = listed(content).items()
    assert name == "" and "max_archive_depth" in error


def test_a_portfolio_gives_its_books_and_any_other_pdf_itself(library, lake):
    (library / "parts.pdf").write_bytes(portfolio({"a.pdf": A, "notes.txt": b"notes"}))
    (library / "thick.pdf").write_bytes(portfolio({"b.pdf": B}, cover_pages=2))
    (library / "attached.pdf").write_bytes(portfolio({"c.pdf": A}, is_collection=False))
    (library / "sheets.pdf").write_bytes(portfolio({"sheet.xlsx": b"cells"}))
    for _ in range(2):
        scan(lake, library)
        assert files(lake) == dict.fromkeys(["a.pdf", "b.pdf", "thick.pdf", "attached.pdf", "sheets.pdf"])
        (lake / "archives.json").write_text("{")


def test_a_portfolio_may_have_folders_a_tree_of_names_and_an_owners_password(listed):
    with pymupdf.open(stream=portfolio({"a.pdf": A, "b.zip": zipped({"b.pdf": B})})) as pdf:
        _, names = pdf.xref_get_key(pdf.pdf_catalog(), "Names/EmbeddedFiles/Names")
        leaf = pdf.get_new_xref()
        pdf.update_object(leaf, f"<</Names{names.replace('[(a.pdf)', '[(<1>a.pdf)')}>>")
        pdf.xref_set_key(pdf.pdf_catalog(), "Names/EmbeddedFiles", f"<</Kids[{leaf} 0 R]>>")
        content = pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="shop")
    assert listed(content, "parts.pdf") == {"a.pdf": A, "b.zip/b.pdf": B}


def test_a_large_book_in_a_zip_reads_from_a_temporary_file(library, monkeypatch):
    book = write_book(library / "keep.pdf")
    (library / "bundle.zip").write_bytes(zipped({"keep.pdf": book.read_bytes()}))
    monkeypatch.setattr(unpacking, "SPOOL_BYTES", 1)
    monkeypatch.setattr(loading, "MAX_BYTES_IN_MEMORY", 0)
    assert read_pdf(library / "bundle.zip" / "keep.pdf") == read_pdf(book)


def test_a_book_with_no_lake_is_named_by_its_path_in_the_archive(library):
    bundle = library / "bundle.zip"
    content = zipped({"keep.pdf": write_book(library / "keep.pdf").read_bytes(), "bomb.pdf": A})
    bundle.write_bytes(misstated(content, size=10**9))
    assert len(open_book(bundle / "keep.pdf").pages) == 2
    for path, cause in [
        (bundle, r"such as .*keep\.pdf"),
        (bundle / "x.pdf", "no such"),
        (bundle / "bomb.pdf", "ratio"),
    ]:
        with pytest.raises(InputError, match=cause):
            open_book(path)


def test_an_unchanged_archive_is_not_opened_again(library, lake, monkeypatch):
    (library / "books.zip").write_bytes(zipped({"a.pdf": A, "b.pdf": B, "broken.zip": b"PK"}))
    (library / "pictures.zip").write_bytes(zipped({"map.jpg": b"picture"}))
    (library / "parts.pdf").write_bytes(portfolio({"c.pdf": A}))
    scan(lake, library, exclude=["b.pdf"])
    monkeypatch.delattr(archives, "list_archive")
    monkeypatch.delattr(hashlib, "file_digest")
    before = table(lake, "files")
    assert not scan(lake).notices and table(lake, "files") == before and not unseen(lake)
    settings = lake / "lorelake.toml"
    settings.write_text(settings.read_text(encoding="utf-8").replace('"b.pdf"', ""), encoding="utf-8")
    assert unseen(lake) == {"books.zip"}
    scan(lake)
    assert {name for name, error in files(lake).items() if not error} == {"a.pdf", "b.pdf", "c.pdf"}


def test_a_refused_book_is_read_once_its_limit_is_raised(library, lake):
    (library / "bundle.zip").write_bytes(zipped({"in.zip": zipped({"a.pdf": A})}))
    scan(lake, library, max_archive_depth=1)
    assert "max_archive_depth" in files(lake)["in.zip"]
    scan(lake)
    scan(lake, max_archive_depth=1)
    assert files(lake) == {"a.pdf": None}


@pytest.mark.parametrize(("name", "pack"), [("bundle.zip", zipped), ("parts.pdf", portfolio)])
def test_half_a_new_download_keeps_the_books_of_the_old_one(library, lake, name, pack):
    (library / name).write_bytes(pack({"a.pdf": A, "b.pdf": B}))
    scan(lake, library)
    newer = pack({"a.pdf": A})
    (library / name).write_bytes(newer[:60])
    for _ in range(2):
        [notice] = scan(lake).notices
        assert "keeps the rows of 2 files" in notice and "cut short" in files(lake)[name]
    (library / name).write_bytes(newer)
    assert unseen(lake) == {name}
    assert not scan(lake).notices and files(lake) == {"a.pdf": None}


def test_paths_in_an_archive_are_excluded_forgotten_and_named_as_in_a_folder(library, lake, tmp_path):
    bundle = library / "bundle.zip"
    bundle.write_bytes(zipped({name: name.encode() for name in ["a.pdf", "print/b.pdf", "old/c.pdf", "old/d.pdf"]}))
    scan(lake, library, exclude=["bundle.zip/print"])
    [forgotten] = forget_paths(Store(lake), [bundle / "OLD"])
    assert forgotten == (str(bundle / "old"), 2, True)
    assert not scan(lake).notices and set(files(lake)) == {"a.pdf"}
    forget_paths(Store(lake), [bundle])
    assert not scan(lake).notices and not files(lake)
    [notice] = scan(lake, bundle / "old" / "c.pdf", bundle / "typo.pdf").notices
    assert "typo.pdf is missing" in notice and files(lake) == {"c.pdf": None}


def test_a_loose_copy_is_used_before_a_packed_one(library, lake, shelve):
    loose = shelve(library, "bundle/a.pdf") / "bundle" / "a.pdf"
    (library / "bundle.zip").write_bytes(zipped({"a.pdf": loose.read_bytes()}))
    scan(lake, library)
    assert [file.path for file in files_by_source(Snapshot(Store(lake))).values()] == [str(loose)]


def test_other_archives_and_packed_maps_are_counted_and_named(library, lake, shelve):
    members = {"in.7z": b"", "town.png": b"", "town.catalog.json": b"", "art/cover.png": b""}
    (shelve(library, "a.RAR", "b.tar.gz", "old.rar") / "bundle.zip").write_bytes(zipped(members))
    others, maps = scan(lake, library, exclude=["old.rar"]).notices
    assert f"3 ({library / 'a.RAR'}, {library / 'b.tar.gz'}, {library / 'bundle.zip' / 'in.7z'})" in others
    assert f"1 ({library / 'bundle.zip' / 'town.png'})" in maps and not files(lake)
    with pytest.raises(InputError, match=r"not a ZIP\. Unpack it"):
        scan(lake, library / "a.RAR")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows names that are not Unicode")
def test_an_archives_own_name_need_not_be_utf8(library, lake):
    bundle = library / os.fsdecode(b"h\xf6hle.zip")
    bundle.write_bytes(zipped({"ö.pdf": A, "in.rar": b""}))
    assert "h\\xf6hle.zip/in.rar" in scan(lake, bundle).notices[0]
    [file] = files_by_source(Snapshot(Store(lake))).values()
    assert file.path.endswith("h\\xf6hle.zip/ö.pdf") and file.has_same_bytes() and not unseen(lake)
    forget_paths(Store(lake), [Path(file.path)])  # as the tables spell it
    scan(lake)
    assert not files(lake)
    scan(lake, bundle / "ö.pdf")
    assert files(lake) == {"ö.pdf": None}
