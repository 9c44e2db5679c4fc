"""Disagreements between independent readings of a book or a map."""
