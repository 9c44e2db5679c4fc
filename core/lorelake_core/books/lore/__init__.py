"""Reads what a book says beyond its keyed areas: its monsters, title, town, game and party levels."""
