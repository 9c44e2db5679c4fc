"""Stores the rows that assets yield, and loads tables as polars frames."""
