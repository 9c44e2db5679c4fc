import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

from support import stand_in_replies as replies
from support.lakes import command, command_json, refresh, rows
from support.stand_in import DUNGEON, KEY
from support.stand_in_books import buy_for_lake, name_of, names_sent, readers, write_named_book

pytestmark = pytest.mark.slow

CLAUDE = ("--reader", "claude", "--max-usd", 5, "--workers", 1)
PATIENCE_SECONDS = 120


@contextmanager
def started(*arguments, **streams):
    with subprocess.Popen([sys.executable, "-m", "lorelake", *map(str, arguments)], **streams) as process:
        try:
            yield process
        finally:
            process.kill()


class Hold:
    """Keeps a request in flight until the test lets it go."""

    def __init__(self):
        self.arrived, self.released = threading.Event(), threading.Event()

    def __call__(self):
        self.arrived.set()
        self.released.wait(PATIENCE_SECONDS)


def kill_at(hold, *arguments):
    with started(*arguments):
        assert hold.arrived.wait(PATIENCE_SECONDS)
    hold.released.set()


@pytest.mark.slow
def test_a_run_killed_after_its_third_answer_asks_only_for_the_rest(api, lake, library):
    for name in ("Ash", "Birch", "Cedar"):
        write_named_book(library, name)
    lake.mkdir()
    (lake / "lorelake.toml").write_text("claude.concurrency = 1\n")
    hold = Hold()
    api.reply = lambda request: (hold() if len(api.requests) == 4 else None) or replies.GOOD
    kill_at(hold, "run", library, "--lake", lake, *CLAUDE)
    refresh(lake, reader="claude", max_usd=5)
    assert [(name_of(request), request.reading) for request in api.requests[4:]] == [
        ("Birch", "census"),
        ("Cedar", "survey"),
        ("Cedar", "census"),
    ]
    assert set(readers(lake).values()) == {"claude"}
    costs = command_json("audit", "cost", "--lake", lake)
    assert [cost["book"] for cost in costs if cost["unconfirmed_usd"]] == ["Birch.pdf"]


@pytest.mark.slow
def test_a_kill_between_creating_a_batch_and_recording_it_loses_nothing(api, lake, library):
    write_named_book(library, "Ash")
    api.on_batch_created = hold = Hold()
    kill_at(hold, "run", library, "--lake", lake, *CLAUDE, "--batch")
    assert rows(lake, "select count(batch_id) from claude_calls") == [(0,)]
    buy_for_lake(lake, reader="claude", max_usd=5, batch=True)
    api.end_batches()
    refresh(lake, reader="claude", max_usd=5)
    assert readers(lake) == {"Ash": "claude"} and len(api.requests) == 2


@pytest.mark.slow
def test_two_runs_at_once_buy_nothing_twice(api, lake, library):
    write_named_book(library, "Ash")
    hold = Hold()
    api.reply = lambda request: hold() or replies.GOOD
    with started("run", library, "--lake", lake, *CLAUDE) as first:
        assert hold.arrived.wait(PATIENCE_SECONDS)
        write_named_book(library, "Birch")
        second = threading.Thread(target=refresh, args=(lake,), kwargs={"reader": "claude", "max_usd": 5})
        second.start()
        # Once it has read the new book by layout, the second run is at the step where the first is held.
        while second.is_alive() and rows(lake, "select count(distinct source_id) from layout_answers") != [(2,)]:
            second.join(0.2)
        second.join(1)
        hold.released.set()
        second.join()
        assert first.wait() == 0
    assert sorted(map(name_of, api.requests)) == ["Ash", "Ash", "Birch", "Birch"]
    assert readers(lake) == {"Ash": "claude", "Birch": "claude"}


@pytest.mark.slow
def test_only_the_named_path_is_sent_and_the_key_is_kept_nowhere(api, lake, library):
    write_named_book(library / "scans", "Ash")
    write_named_book(library / "scans-old", "Birch")
    refresh(lake, library)
    arguments, wrong_key = ("run", library / "scans", "--lake", lake, *CLAUDE), "a-wrong-key-83bd02"

    refused = command(*arguments, ANTHROPIC_API_KEY=wrong_key)
    assert refused.returncode == 1 and "Traceback" not in refused.stderr and len(api.paths) <= 2
    assert "Set ANTHROPIC_API_KEY" in refused.stderr.splitlines()[-1]

    api.reply_in_turn(replies.Refusal(500, "api_error", f"A proxy choked on Bearer {KEY}"))
    done = command(*arguments, ANTHROPIC_LOG="debug")
    assert done.returncode == 0, done.stderr
    assert names_sent(api) == ["Ash"] and readers(lake) == {"Ash": "claude", "Birch": "layout"}

    errors = str(rows(lake, "select error from claude_calls"))
    assert "Invalid key [key]" in errors and "Bearer [key]" in errors
    written = {path: path.read_bytes() for path in lake.rglob("*") if path.is_file()}
    assert any(path.suffix == ".db" for path in written)
    written |= {"output": (refused.stdout + refused.stderr + done.stdout + done.stderr + errors).encode()}
    assert [place for place, data in written.items() if KEY.encode() in data or wrong_key.encode() in data] == []


def test_books_failing_alike_end_the_run_with_the_cause_once_the_lake_is_refreshed(api, lake, library):
    for name in ("Ash", "Birch", "Cedar", "Damson", "Elm"):
        write_named_book(library, name)
    lake.mkdir()
    (lake / "lorelake.toml").write_text("claude.concurrency = 1\n")
    api.reply = lambda request: replies.GOOD if name_of(request) == "Ash" else replies.UNHEARD_OF
    done = command("run", library, "--lake", lake, *CLAUDE)
    assert done.returncode == 1 and "Spent on Claude: $0.0" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("error: Several books failed alike")
    assert replies.UNHEARD_OF.message in done.stderr.splitlines()[-1] and "Elm" not in names_sent(api)
    assert sorted(readers(lake).values()) == ["claude", *["layout"] * 4]


@pytest.mark.parametrize(
    ("flags", "environment", "remedy"),
    [
        (["--reader", "claude"], {}, "--max-usd"),
        (CLAUDE, {"ANTHROPIC_API_KEY": " "}, "Set ANTHROPIC_API_KEY"),
        ([*CLAUDE, "--model", "claude-next"], {}, "claude.prices"),
        (["--batch"], {}, "--reader claude"),
    ],
)
def test_a_run_that_cannot_buy_refuses_before_it_reads(api, lake, library, flags, environment, remedy):
    write_named_book(library, "Ash")
    done = command("run", library, "--lake", lake, *flags, **environment)
    assert done.returncode and remedy in done.stderr and len(done.stderr.splitlines()) == 1
    assert not api.paths and not lake.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
@pytest.mark.parametrize(("typed", "request_count"), [(b"y\n", 2), (b"\n", 0)])
@pytest.mark.slow
def test_a_terminal_user_confirms_the_estimate(api, lake, library, typed, request_count):
    write_named_book(library, "Ash")
    keyboard, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with started("run", library, "--lake", lake, "--reader", "claude", "--workers", 1, **streams) as process:
        os.close(terminal)
        screen = b""
        while b"[y/N]" not in screen:
            screen += os.read(keyboard, 4096)
        assert b"Ash.pdf to Claude should cost about $0.0" in screen and not api.paths
        os.write(keyboard, typed)
        with suppress(OSError):
            while shown := os.read(keyboard, 4096):
                screen += shown
        assert process.wait() == 0, screen.decode()
    os.close(keyboard)
    assert len(api.requests) == request_count
    assert readers(lake) == {"Ash": "claude" if request_count else "layout"}


def test_estimate_sends_nothing_and_is_near_the_bill(api, lake, library):
    write_named_book(library, "Ash")
    write_named_book(library, "Birch", keys=range(1, 10))
    (library / "Torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    arguments = ("estimate", library, "--lake", lake, "--workers", 1)
    ash, birch, torn, total = command_json(*arguments)
    assert not api.paths and not lake.exists()
    assert [row["pages"] for row in (ash, birch, torn, total)] == [2, 3, 0, 5] and torn["note"]
    assert total["usd"] == pytest.approx(ash["usd"] + birch["usd"], abs=2e-4)

    refresh(lake, library, reader="claude", max_usd=total["most_usd"])
    assert rows(lake, "select sum(input_tokens) from claude_calls") == [(pytest.approx(total["input_tokens"], 0.15),)]
    assert [row["usd"] for row in command_json(*arguments)] == [0] * 4
    assert command_json(*arguments, "--redo", "--batch")[-1]["usd"] == pytest.approx(total["usd"] / 2, abs=2e-4)


def test_survey_reads_one_book_with_claude(api, library):
    arguments = ("survey", write_named_book(library, "Ash"), "--reader", "claude", "--format", "json")
    for cap in ([], ["--max-usd", 0.01]):
        refused = command(*arguments, *cap)
        assert refused.returncode and "--max-usd" in refused.stderr and not api.paths
    done = command(*arguments, "--max-usd", 1)
    assert [dungeon["name"] for dungeon in json.loads(done.stdout)["dungeons"]] == [DUNGEON]
    assert f"${api.billed_usd:.2f}" in done.stderr
