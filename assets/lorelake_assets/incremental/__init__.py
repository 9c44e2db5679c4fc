"""Finds which sources are out of date, and redoes them."""
