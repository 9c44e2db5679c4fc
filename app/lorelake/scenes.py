"""Measure one semantic map, with no lake."""

from lorelake_core.maps.scenes.extract import extract_scene

__all__ = ["extract_scene"]
