import pytest

from support.archives import zipped
from support.engine import run_steps
from support.stand_in_books import readers, write_named_book


@pytest.mark.slow
def test_a_book_is_sent_from_its_zip_and_not_bought_again_when_unpacked(api, lake, library):
    write_named_book(library, "Ash")
    [book] = library.iterdir()
    content, bundle = book.read_bytes(), library / "bundle.zip"
    bundle.write_bytes(zipped({f"books/{book.name}": content}))
    book.unlink()
    run_steps(lake, library, reader="claude", max_usd=5)
    assert readers(lake) == {"Ash": "claude"} and len(api.requests) == 2
    bundle.unlink()
    book.write_bytes(content)
    run_steps(lake, reader="claude", max_usd=5)
    assert readers(lake) == {"Ash": "claude"} and len(api.requests) == 2
