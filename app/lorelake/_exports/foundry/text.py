"""Writes a book's words for Foundry, so that none of them is taken for its markup."""

import re

from markupsafe import Markup

from lorelake._passages.blocks import Runs, plain
from lorelake._passages.html import HtmlWriter
from lorelake._values import printable

_TO_FULL_WIDTH = ord("＜") - ord("<")
_NOT_IN_NAMES = re.compile(r"[<>{}]|&(?=#?\w+;)")


def inert(words: str) -> str:
    """Put an invisible character before each `[`, which every enricher needs: `@UUID[`, `[[/roll`, `&Reference[`.

    Escaping would not do, since Foundry looks for them after it has parsed the HTML.
    """
    return printable(words).replace("[", "\N{WORD JOINER}[")


def name(words: str) -> str:
    """A document's name or a link's label. These allow no escapes and may be shown as HTML, so marks are widened."""
    widened = _NOT_IN_NAMES.sub(lambda mark: chr(ord(mark[0]) + _TO_FULL_WIDTH), " ".join(words.split()))
    return inert(widened) or "Untitled"


def content_link(uuid: str, words: str) -> Markup:
    return Markup("@UUID[{}]{{{}}}").format(uuid, name(words))


class PageWriter(HtmlWriter):
    """Its `address` gives the UUID of an area's page."""

    def text(self, words: str) -> str:
        return inert(words)

    def link(self, area_id: str, runs: Runs) -> Markup:
        return content_link(self.address(area_id), plain(runs))
