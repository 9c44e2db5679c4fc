"""The manual is run as it is written. `sh` blocks are left out: they need a key, a server or the reader's own files."""

import re
import runpy
import shlex
import shutil
import textwrap
from contextlib import chdir

import pytest
import typer
from typer.testing import CliRunner

import lorelake
from lorelake._cli import app
from support.lakes import EXAMPLES, REPOSITORY

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.glob("guides/*.md")), *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w+)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)#\s]*)(?:#([^)\s]+))?\)")
# Python that needs a key, another package or the reader's own code.
NOT_RUN = ("ClaudeProvider", "load_dataset", "your_defs")


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, textwrap.dedent(body)) for _, language, body in found if language in languages]


def command_lines(body):
    lines = (line.removeprefix("$ ") for line in body.replace("\\\n", " ").splitlines())
    return [tuple(shlex.split(line, comments=True)[1:]) for line in lines if line.startswith("lorelake ")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_table_reference_is_fresh():
    script = runpy.run_path(str(DOCS / "build_tables.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["render"](), "run `make docs`"


@pytest.mark.slow
def test_the_commands_and_the_python_work_when_followed_in_order(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    done, names = set(), {}
    with chdir(tmp_path):
        for page in PAGES:
            for language, body in blocks(page, "console", "python"):
                if language == "python" and not any(word in body for word in NOT_RUN):
                    exec(compile(body, page.name, "exec"), names)
                for arguments in command_lines(body) if language == "console" else ():
                    if arguments not in done:
                        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
                        assert result.exit_code == 0, f"{page.name}: {shlex.join(arguments)}\n{result.output}"
                        done.add(arguments)
    assert {"run", "search", "report", "correct", "export"} <= {arguments[0] for arguments in done}


@pytest.mark.parametrize("query", [body for _, body in blocks(DOCS / "recipes.md", "sql")])
def test_each_recipe_finds_rows_in_the_examples(example_lake, query):
    assert len(lorelake.open(example_lake).sql(query)) > 0


def test_the_commands_that_are_not_run_have_the_options_that_they_are_shown_with():
    commands = typer.main.get_command(app).commands
    for page in PAGES:
        for name, *arguments in (line for _, body in blocks(page, "sh") for line in command_lines(body)):
            command = commands[name]
            known = {
                flag
                for each in (command, *getattr(command, "commands", {}).values())
                for parameter in each.params
                for flag in (*parameter.opts, *parameter.secondary_opts)
            }
            assert {word for word in arguments if word.startswith("--")} <= known, page.name


def test_every_command_has_examples_and_a_section():
    for name, command in typer.main.get_command(app).commands.items():
        assert f"lorelake {name}" in command.help
        assert name in anchors(DOCS / "commands.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
        if "://" not in target:
            path = page.parent / target if target else page
            assert path.exists(), target
            assert not anchor or anchor in anchors(path), f"{target}#{anchor}"
