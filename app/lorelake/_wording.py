"""Phrases that the commands, the exports and the report share."""

import re
from collections.abc import Mapping, Sequence
from typing import Any


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def page_range(pages: Sequence[int]) -> str:
    if len(pages) < 2:
        return f"page {pages[0]}" if pages else "no page"
    is_unbroken = pages[-1] - pages[0] == len(pages) - 1
    return f"pages {pages[0]}–{pages[-1]}" if is_unbroken else f"pages {', '.join(map(str, pages))}"


def party_levels(dungeon: Mapping[str, Any]) -> str:
    low, high = dungeon["min_party_level"], dungeon["max_party_level"]
    if low is None:
        return "party level not stated" if high is None else f"up to party level {high}"
    if high is None:
        return f"party level {low} and up"
    return f"party level {low}" if low == high else f"party levels {low}–{high}"


def ocr_note(ocr_share: float | None) -> str:
    """The note beside a book's text, from the share of its pages with text that OCR read. Empty if it read none."""
    if not ocr_share:
        return ""
    return "read by OCR" if ocr_share == 1 else "partly read by OCR"


def printed_key(area: Mapping[str, Any]) -> str:
    return str(area.get("source_label") or area["key"])


def area_heading(key: str, name: str) -> str:
    return key if name in ("", key) else f"{key}. {name}"


def entry_body(text: str, key: str, name: str) -> str:
    """An area's entry without its heading. A name that goes on as part of a sentence stays."""
    after_key = "" if name in ("", key) else rf"[\s.:)–—-]*{re.escape(name)}"
    ending = r"(?:\)?[.:]+(?:\s+|$)|\)? [–—-] |\)?\n|\)?$|\)? (?=[A-ZÀ-Þ]))"
    heading = re.match(rf"[(#]?{re.escape(key)}{after_key}{ending}", text)
    heading = heading or re.match(rf"[(#]?{re.escape(key)}[.:)]+\s+", text)
    return text[heading.end() :] if heading else text
