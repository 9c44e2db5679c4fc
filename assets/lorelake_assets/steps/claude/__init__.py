"""Buys Claude's answers for a lake, and keeps them for good."""
