"""Books whose requests the stand-in can tell apart, and purchases of them with no lake."""

import io
import re
from functools import cache

from PIL import Image

from lorelake_assets.steps.pipeline import CLAUDE_CALLS_STEP
from lorelake_core.books.claude.api import Api
from lorelake_core.books.claude.collecting import collect
from lorelake_core.books.claude.costs import PageSize
from lorelake_core.books.claude.journal import new_id
from lorelake_core.books.claude.options import ClaudeOptions
from lorelake_core.books.claude.orders import BookToSend, Terms, place_orders
from lorelake_core.books.claude.reader import buy
from lorelake_core.books.survey.asking import interleave
from lorelake_core.books.survey.requests import ImagePart
from support.engine import run_steps
from support.lakes import ROOM_TEXT, ROOMS, rows
from support.pdfs import heading, write_pdf


def _entry(name, key):
    return f"{key}. {ROOMS[(key - 1) % len(ROOMS)]}", f"A sign reads Welcome to {name}. {ROOM_TEXT}"


def write_named_book(folder, name, keys=(1, 2, 3, 4, 5, 6)):
    """Three rooms to a page."""
    folder.mkdir(parents=True, exist_ok=True)
    parts = [part for title, text in (_entry(name, key) for key in keys) for part in (heading(title), text)]
    pages = [parts[start : start + 6] for start in range(0, len(parts), 6)]
    return write_pdf(folder / f"{name}.pdf", [[heading(f"The Keep of {name}", size=22), *pages[0]], *pages[1:]])


@cache
def _picture():
    encoded = io.BytesIO()
    Image.new("RGB", (100, 100)).save(encoded, "JPEG")
    return ImagePart(encoded.getvalue())


def named_book(name, page_count=2, picture=None):
    """One room to a page, and no file."""
    texts = ["\n".join(_entry(name, key)) for key in range(1, page_count + 1)]

    def parts(first, last):
        return interleave(first, texts[first - 1 : last], [picture or _picture()] * (last - first + 1))

    return BookToSend(name, name, [PageSize.of(text, 72, 72, False) for text in texts], parts)


def name_of(request):
    return re.search(r"Welcome\s+to\s+(\w+)", request.text)[1]


def names_sent(api):
    return sorted({name_of(request) for request in api.requests})


def purchase(journal, books, cap_usd=100, concurrency=1, window_pages=50, **terms):
    """One run's buying. Returns what it tells the user, which ends with "error:" and the cause if it failed."""
    run_id, options = new_id(), ClaudeOptions(concurrency=concurrency)
    terms = Terms(options=options, window_pages=window_pages, run_id=run_id, **{"budget": run_id} | terms)
    orders = place_orders(books, journal, terms)
    if not orders:
        return ""
    messages, error = buy(orders, journal, cap_usd, lambda order: None)
    return " ".join([*messages, f"error: {error}"] if error else messages)


def collect_all(api, journal):
    """Ends every batch, and collects what this key can."""
    api.end_batches()
    return collect(Api(ClaudeOptions()), journal)


def buy_for_lake(lake, **settings):
    """Only the step that buys, for a lake whose pages are read. Returns what it tells the user."""
    return " ".join(run_steps(lake, steps=[CLAUDE_CALLS_STEP], **settings).notices)


def readers(lake):
    return dict(rows(lake, "select parse_filename(name, true), reader from modules join sources using (source_id)"))
