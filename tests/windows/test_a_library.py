"""A game master's evening with lorelake.exe. The tests share one lake, and each leaves it up to date."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
import sysconfig
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlparse

import duckdb
import pytest

import lorelake

EXAMPLES = Path(__file__).parents[2] / "examples"
PROGRAM = Path(sysconfig.get_path("scripts"), "lorelake.exe")
SECONDS_THAT_MEAN_A_HANG = 400
# Ł is not in the code page of a western Windows, and brackets are a glob's to DuckDB.
LIBRARY, LAKE = "Modules d'été [Łódź]", "Zoë's lake & co [Ł]"
SALT_STAIR = "L'escalier de sel (Łukasz).pdf"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("user") / "Zoë Müller"
    books = home / LIBRARY / "books"
    shutil.copytree(EXAMPLES / "adventures", books)
    shutil.copytree(EXAMPLES / "maps", home / LIBRARY / "maps")
    (books / "the-salt-stair.pdf").rename(books / SALT_STAIR)
    with zipfile.ZipFile(books / "bundle.zip", "w") as bundle:
        bundle.write(books / "trouble-at-wickerford.pdf", "château/wickerford.pdf")
    (books / "trouble-at-wickerford.pdf").unlink()
    for name in ("draft-1.pdf", "draft-2.pdf"):  # in the library and in the working folder
        for folder in (books, home):
            (folder / name).write_text("no book yet")
    return home


@pytest.fixture(scope="module")
def cmd(home):
    """Gives a line to cmd.exe. It returns once every process that shares the output has ended, workers too."""
    variables = {"USERPROFILE": str(home), "LORELAKE_LAKE": f"~\\{LAKE}"}
    variables["PATH"] = f"{PROGRAM.parent};{os.environ['PATH']}"

    def cmd(line, exit_code=0):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(line, shell=True, cwd=home, env=os.environ | variables, encoding="utf-8", **pipes)
        printed, said = process.communicate(timeout=SECONDS_THAT_MEAN_A_HANG)
        assert process.returncode == exit_code and "Traceback" not in said, said
        return printed + said if exit_code or "--format" not in line else json.loads(printed)

    return cmd


@pytest.fixture(scope="module", autouse=True)
def first_run(cmd):
    return cmd(f'lorelake run "~\\{LIBRARY.upper()}" --exclude "draft-*.pdf" --workers 2')


@pytest.fixture
def rows(home):
    def rows(query):
        with lorelake.open(home / LAKE).connect() as connection:
            return connection.sql(query).fetchall()

    return rows


def links(page):
    return [html.unescape(link) for link in re.findall(r'(?:src|href)="([^"#]+)', page.read_text(encoding="utf-8"))]


def test_a_run_with_workers_reads_the_examples_and_leaves_out_what_was_excluded(first_run, rows, home):
    assert "3 books: 11 pages, 5 dungeons, 30 areas" in first_run and "1 map: 126 objects" in first_run
    assert f"The lake at {home / LAKE} holds" in first_run
    assert rows("select status, count(*) from sources group by all") == [("ok", 4)]
    paths = {path for (path,) in rows("select path from sources")}  # as the disk spells them, not as they were typed
    assert {str(home / LIBRARY / "books" / name) for name in (SALT_STAIR, "bundle.zip/château/wickerford.pdf")} < paths
    assert rows("select count(*) > 0 from area_pins") == [(True,)]


def test_a_rerun_from_the_line_for_task_scheduler_reads_nothing(first_run, home):
    manual = (EXAMPLES.parent / "docs" / "nightly.md").read_text(encoding="utf-8")
    line = re.search(r"^cmd /c .*", manual, re.MULTILINE)[0]
    for sample, real in {
        "venv\\Scripts\\lorelake.exe": PROGRAM,
        "lake": home / LAKE,
        "lorelake.log": home / "a log",
    }.items():
        line = line.replace(f'"C:\\path\\to\\{sample}"', f'"{real}"')

    subprocess.run(line, check=True, timeout=SECONDS_THAT_MEAN_A_HANG)

    assert (home / "a log").read_text(encoding="utf-8").startswith("Nothing new to read")


def test_search_prints_any_letter_to_a_pipe(cmd):
    best = cmd("lorelake search drowned gallery --format json")[0]

    assert (best["file"], best["key"]) == (SALT_STAIR, "8")


def test_a_query_is_not_taken_for_a_pattern_or_a_variable(cmd):
    assert cmd("""lorelake sql "select '$USERPROFILE' as text" --format json""") == [{"text": "$USERPROFILE"}]


def test_a_disputes_command_runs_as_it_is_printed(cmd, rows, home):
    printed = cmd(f'lorelake audit disputes --lake "{home / LAKE}"')

    cmd(re.search(r"lorelake correct accept .*", printed)[0])

    assert rows("select status from disputes where kind = 'key_gap'") == [("accepted",)]


def test_a_correction_is_made_while_a_table_is_held_open_and_reaches_it_afterwards(cmd, rows, home):
    def published_names():
        files = [str(path).replace("[", "[[]") for path in (home / LAKE / "current" / "areas").glob("*.parquet")]
        with duckdb.connect() as database:
            return [name for (name,) in database.read_parquet(files).select("name").fetchall()]

    before = published_names()
    held = [path.open("rb") for path in (home / LAKE / "current" / "areas").iterdir()]
    with pytest.raises(PermissionError):
        os.unlink(held[0].name)  # noqa: PTH108
    cmd(f'lorelake correct rename-area "{LIBRARY}\\books\\{SALT_STAIR}" 2 --name "Œil de Łucja" --reason "A typo"')

    assert rows("select key from areas where name = 'Œil de Łucja'") == [("2",)]
    assert published_names() == before
    for file in held:
        file.close()
    cmd("lorelake run")
    assert "Œil de Łucja" in published_names() and len(published_names()) == len(before) == 30


def test_the_report_has_its_pictures_and_links_and_its_commands_run(cmd, rows, home):
    cmd('lorelake report --out "~\\le rapport é" --workers 2')

    site = home / "le rapport é"
    page = f"books/{SALT_STAIR.replace('.pdf', '.html')}"
    local = {unquote(link) for link in links(site / "index.html") if ":" not in link}
    assert page in local and sum(link.endswith("cover.jpg") for link in local) == 3
    assert [link for link in local if "\\" in link or not (site / link).exists()] == []
    [book] = {link for link in links(site / page) if link.startswith("file:")}
    assert Path(unquote(urlparse(book).path).lstrip("/")) == home / LIBRARY / "books" / SALT_STAIR

    found = re.search(r'"commands": ?(\[\[.*?\]\])', (site / "maps" / "town.html").read_text(encoding="utf-8"))
    [(instance_id,)] = rows("select min(instance_id) from instances")
    cmd(instance_id.join(json.loads(found[1])[0]))
    assert rows("select count(*) from instances") == [(125,)]


def test_an_export_that_a_spreadsheet_holds_open_stays_whole_until_that_is_closed(cmd, home):
    def export(options="", exit_code=0):
        return cmd(f'lorelake export --to csv {options} --out "mes tables\\"', exit_code)  # as tab completion writes it

    def files():
        return {path.name: path.read_bytes() for path in out.glob("*.csv")}

    out = home / "mes tables"
    export()
    before = files()
    with (out / "sources.csv").open(encoding="utf-8-sig", newline="") as sheet:
        assert SALT_STAIR in [row["name"] for row in csv.DictReader(sheet)]
        said = export("--decimal-comma", exit_code=1)
    assert f"{out / 'sources.csv'} is open in another program" in said and said.count("\n") == 1
    assert files() == before

    export("--decimal-comma")
    assert files()["sources.csv"].count(b";") > before["sources.csv"].count(b";")


def test_a_vault_is_written_where_its_paths_pass_260_characters(cmd, home):
    out = home / ("v" * (230 - len(str(home))))
    cmd(f'lorelake export --to markdown --out "{out}"')

    notes = list(Path(f"\\\\?\\{out}").glob("Dungeons/*/*.md"))
    assert len(notes) == 5 and max(len(str(note)) for note in notes) > 264
    assert any("Drowned Gallery" in note.read_text(encoding="utf-8") for note in notes)


def test_wildcards_in_paths_are_expanded(cmd):
    printed = cmd(f'lorelake estimate "{LIBRARY}\\books\\*-bell-*.pdf"')

    assert "the-bell-under-harrow-hill" in printed and "escalier" not in printed
    assert "matches no file" in cmd("lorelake run *.epub", exit_code=2)
