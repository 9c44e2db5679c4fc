import pytest


@pytest.fixture
def shelve():
    """Writes files that the scan takes for books, each with bytes of its own."""

    def write(folder, *names):
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"%PDF {name}", encoding="utf-8")
        return folder

    return write
