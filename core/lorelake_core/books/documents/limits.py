"""The default limit on a book's length. It stands alone so that naming it does not load MuPDF."""

MAX_PAGES = 10_000
