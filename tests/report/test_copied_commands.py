import shlex

from lorelake._report.build import build_report
from lorelake_warehouse.store import Store
from support.engine import run_steps
from support.lakes import command, write_map
from support.maps import catalog


def test_the_commands_on_the_pages_run_as_they_stand(tab, library, tmp_path):
    lake, out = tmp_path / "Tom's lake", tmp_path / "out"
    write_map(library / "ford.png", catalog(tree={"expected_count": 3}))
    run_steps(lake, library)
    build_report(Store(lake), out, workers=1)
    tab.goto((out / "disputes.html").as_uri())
    accept = tab.locator(".command code").text_content()
    tab.goto((out / "maps" / "ford.html").as_uri())
    tab.keyboard.press("j")
    for line in (accept, tab.locator(".command code").first.text_content()):
        done = command(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr

    build_report(Store(lake), out, workers=1)
    tab.goto((out / "maps" / "ford.html").as_uri())  # a reload would keep an object chosen
    assert tab.locator("#map-caption").inner_text() == "Objects shown: 1"
    tab.goto((out / "disputes.html").as_uri())
    assert "Accepted" in tab.locator(".dispute").inner_text()
    undo = shlex.split(tab.locator(".command code").text_content())
    assert undo[1:3] == ["correct", "undo"] and command(*undo[1:]).returncode == 0
