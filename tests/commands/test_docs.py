import runpy

from support.lakes import REPOSITORY


def test_the_table_reference_is_fresh():
    script = runpy.run_path(str(REPOSITORY / "docs" / "build_tables.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["render"](), "run `make docs`"
