"""Cutting a book into the page ranges that are read one at a time."""

DEFAULT_WINDOW_PAGES = 50


def survey_windows(page_count: int, window_size: int = DEFAULT_WINDOW_PAGES) -> tuple[tuple[int, int], ...]:
    """The first and last page of each window: 1-based, inclusive, contiguous and never overlapping."""
    if window_size < 1:
        raise ValueError(f"A window holds at least one page, not {window_size}.")
    if page_count < 0:
        raise ValueError(f"A book cannot have {page_count} pages.")
    return tuple((first, min(first + window_size - 1, page_count)) for first in range(1, page_count + 1, window_size))
