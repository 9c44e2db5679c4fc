"""The process that the work runs in: its pool, its limits, its signs of life and the ways it is stopped."""
