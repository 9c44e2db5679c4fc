"""Moved to `books`."""

from lorelake_core.books.disputes.books import JudgedBook, judge

__all__ = ["JudgedBook", "judge"]
