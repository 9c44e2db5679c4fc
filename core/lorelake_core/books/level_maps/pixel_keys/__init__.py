"""Reads the keys that a map prints only as pixels: `read_marks` looks, and `choose_keys` matches with the text."""

from lorelake_core.books.level_maps.pixel_keys.choice import ChosenKeys, KeyMark, choose_keys
from lorelake_core.books.level_maps.pixel_keys.marks import Mark
from lorelake_core.books.level_maps.pixel_keys.reader import read_marks

__all__ = ["ChosenKeys", "KeyMark", "Mark", "choose_keys", "read_marks"]
