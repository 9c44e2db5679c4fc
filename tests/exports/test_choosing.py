import pytest

import lorelake
from lorelake._source_lookup import chosen_sources
from lorelake_core.errors import InputError
from support.engine import table


@pytest.fixture(scope="module")
def connection(awkward):
    with lorelake.open(awkward.lake).connect() as connection:
        yield connection


@pytest.mark.parametrize(
    ("names", "files"),
    [
        (["b/Twin.pdf"], {"Twin.pdf"}),
        (["TWIN.PDF"], {"twin.pdf", "Twin.pdf"}),
        (["aux", "Hamlet"], {"essay.pdf", "hamlet.png"}),
        (["a/"], {"twin.pdf"}),
        (["sunken keep"], {"twin.pdf", "Twin.pdf"}),
    ],
)
def test_a_name_is_a_file_a_folder_a_title_or_some_of_its_words(awkward, connection, monkeypatch, names, files):
    monkeypatch.chdir(awkward.library)
    chosen = chosen_sources(connection, names)

    assert {row["name"] for row in table(awkward.lake, "sources") if row["source_id"] in chosen} == files


@pytest.mark.parametrize("name", ["hamlet", "", "%", "' or true --"])
def test_a_name_that_fits_nothing_is_an_error(connection, name):
    with pytest.raises(InputError, match="The lake has no book called"):
        chosen_sources(connection, ["twin", name], ["module"])
