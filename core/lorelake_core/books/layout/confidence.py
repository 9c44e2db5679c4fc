"""Step 7: the evidence that a site is real and whole."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

from lorelake_core.books.layout.lines import BookLines
from lorelake_core.books.layout.model import Signs, clamp, ramp, share
from lorelake_core.books.layout.sites import KeyedSite
from lorelake_core.books.layout.unkeyed import TITLES_ARE_PLACES, TITLES_LEFT_OUT
from lorelake_core.books.layout.weighing import SURE, Verdict


def site_signs(book: BookLines, site: KeyedSite, verdicts: Sequence[Verdict], book_score: float) -> Signs:
    areas = site.areas
    taken = [verdict for verdict in verdicts if verdict.is_taken]
    scores = [clamp(taken[area.list_number].score, SURE) for area in areas]
    own = [taken[area.list_number].signs for area in areas]
    pages = range(areas[0].page, areas[-1].page + 1)
    left_out = [
        verdict.score
        for verdict in verdicts
        if not verdict.is_taken and len(verdict.run.members) > 1 and book.page_of[verdict.run.start] in pages
    ]
    keys = [area.key for area in areas if area.key and not area.key.is_hex]
    skipped = sum(
        b.number - a.number - 1 for a, b in pairwise(keys) if a.sequence == b.sequence and 1 < b.number - a.number < 10
    )
    return {
        "+its weakest list": min(scores) / SURE,
        "+its lists on the whole": sum(scores) / len(scores) / SURE,
        "-even its best list was a close call": ramp(max(scores), 2, 0),
        "+the book as a whole": clamp(book_score, SURE) / SURE,
        "+it has many areas": ramp(log(len(areas)), log(2), log(12)),
        "-a list on its pages was only just left out": ramp(max(left_out, default=-SURE), -4, 0),
        "-its keys have gaps": ramp(skipped / len(areas), 0, 0.25),
        "-its keys start late": bool(keys) and keys[0].number % 100 > 1 and site.areas[0].list_number == 0,
        "-it has no keys": share(area.key is None for area in areas),
        "+its titles are like those of places": sum(one.get(TITLES_ARE_PLACES, 0) for one in own) / len(own),
        "-titles among its own were left out": max(one.get(TITLES_LEFT_OUT, 0) for one in own),
        "-it was read by OCR": book.is_scanned(areas[0].at),
    }
