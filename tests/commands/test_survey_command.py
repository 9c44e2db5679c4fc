from support.lakes import EXAMPLES, command, command_json
from support.pdfs import write_pdf

BOOK = EXAMPLES / "adventures" / "the-salt-stair.pdf"


def test_the_tree_shows_the_index_its_dispute_and_the_lists_weighed(tmp_path):
    done = command("survey", BOOK, "--explain", cwd=tmp_path)
    assert done.stdout.startswith("The Salt Stair\n")
    assert all(part in done.stdout for part in ("(8 areas)", "1 open dispute", "from 5 to 7", "Taken (+"))
    assert not list(tmp_path.iterdir())


def test_json_holds_the_index_and_typed_disputes():
    survey = command_json("survey", BOOK)
    assert [area["key"] for area in survey["dungeons"][0]["levels"][0]["areas"]] == list("12345789")
    assert [(dispute["key"], dispute["status"]) for dispute in survey["disputes"]] == [("6", "open")]


def test_a_rule_book_is_no_failure_and_a_missing_one_gets_a_line(tmp_path):
    write_pdf(tmp_path / "rules.pdf", [["Roll under your score to succeed at anything difficult."]])
    assert command_json("survey", tmp_path / "rules.pdf")["dungeons"] == []
    done = command("survey", tmp_path / "missing.pdf")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "missing.pdf" in done.stderr
