"""The report of 1,000 copies of the example books: its first build, its rebuilds, and its library page in Chromium.

report.py [FOLDER]      work in that folder and keep it, instead of a temporary one
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from books import EXAMPLE_BOOKS, copy_books
from measure import LORELAKE, report, usage, wall_seconds
from playwright.sync_api import sync_playwright

BOOKS = 1000
TYPED = "goblins in the flooded gallery"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
# The milliseconds from a keystroke until its results are laid out.
KEYSTROKE = """async (words) => {
    const start = performance.now(), results = document.getElementById("results"), form = document.forms.finder;
    const answered = new Promise((done) => new MutationObserver(() => results.ariaBusy === "false" && done())
        .observe(results, { attributeFilter: ["aria-busy"] }));
    form.words.value = words;
    form.dispatchEvent(new Event("input"));
    await answered;
    results.getBoundingClientRect();
    return performance.now() - start;
}"""


def page_milliseconds(index: Path) -> tuple[float, list[float]]:
    """Until the page takes input, and for each letter of a search."""
    with sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE).new_page()
        tab.goto(index.as_uri())
        ready = tab.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd")
        return ready, [tab.evaluate(KEYSTROKE, TYPED[: length + 1]) for length in range(len(TYPED))]


def main(scratch: Path) -> bool:
    library, lake, out = scratch / f"library-{BOOKS}", scratch / f"lake-{BOOKS}", scratch / "report"
    run, build = [*LORELAKE, "run", library, "--lake", lake], [*LORELAKE, "report", "--lake", lake, "--out", out]
    if not lake.exists():
        copy_books(library, EXAMPLE_BOOKS, BOOKS)
        wall_seconds(run)
    shutil.rmtree(out, ignore_errors=True)
    first, idle = usage(build), usage(build)
    size_mb = sum(path.stat().st_size for path in out.rglob("*")) / 2**20
    print(f"first build: {first.cpu_seconds:.0f} CPU seconds, peak {first.peak_mb:.0f} MB, {size_mb:.0f} MB on disk")
    copy_books(library, EXAMPLE_BOOKS, 1, first_number=len(list(library.rglob("*.pdf"))))
    wall_seconds(run)
    one_more = usage(build)
    ready, keystrokes = page_milliseconds(out / "index.html")
    print(f"the library page: ready in {ready:.0f} ms; a keystroke takes {statistics.median(keystrokes):.0f} ms")
    return all(
        [
            report("nothing changed against the first build, CPU seconds", idle.cpu_seconds, first.cpu_seconds, 0.05),
            report("one book added against the first build, CPU seconds", one_more.cpu_seconds, first.cpu_seconds, 0.1),
            report("the slowest keystroke against loading the page, ms", max(keystrokes), ready, 1),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(sys.argv[1] if sys.argv[1:] else folder).absolute()))
