"""Where two independent readings of a book disagree."""
