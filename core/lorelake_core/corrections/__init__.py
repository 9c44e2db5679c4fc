"""The user's corrections: their file, what they name, and what they do to a book, a map and its disputes."""
