"""A static site of the lake, which opens from disk."""
