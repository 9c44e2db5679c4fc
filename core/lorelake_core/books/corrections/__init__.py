"""Applies the user's corrections to a book's index and its disputes."""
