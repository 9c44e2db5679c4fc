from lorelake_assets.launch.forgetting import forget_paths
from lorelake_warehouse.store import Store
from support.engine import run_steps, table
from support.lakes import refresh
from support.stand_in_books import readers, write_named_book


def test_a_forgotten_book_comes_back_with_its_paid_answers(api, lake, library):
    write_named_book(library, "Ash")
    refresh(lake, library, reader="claude", max_usd=5)
    forget_paths(Store(lake), [library])
    assert not table(lake, "modules") and len(table(lake, "paid_answers")) == 2
    run_steps(lake, library)
    assert readers(lake) == {"Ash": "claude"} and len(api.requests) == 2
