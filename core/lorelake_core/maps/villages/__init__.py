"""Pixel villages, each built round one counting question."""
