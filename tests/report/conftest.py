import shutil

import pytest

from lorelake._report.build import build_report
from lorelake_warehouse.store import Store

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright, of the `dev` extra")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def tab(browser):
    """A wide window. The test fails if a page says anything in the console, or asks for what is not on the disk."""
    context = browser.new_context(viewport={"width": 1440, "height": 900}, offline=True)
    page, complaints = context.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or complaints.append(request.url))
    yield page
    context.close()
    assert not complaints


@pytest.fixture(scope="session")
def example_report(example_lake, tmp_path_factory):
    """The report of examples/. Tests only read it."""
    out = tmp_path_factory.mktemp("report")
    build_report(Store(example_lake), out, workers=1)
    return out
