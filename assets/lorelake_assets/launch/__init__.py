"""Starts Dagster for a lake: one run in this process, or the web server and the daemon."""
