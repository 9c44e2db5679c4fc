"""Measure one semantic map, with no lake."""

from lorelake_core.scenes.extract import extract_scene

__all__ = ["extract_scene"]
