"""Measure one semantic map, with no lake."""

from lorelake_core.scenes.extract import extract_scene
from lorelake_core.scenes.model import Instance, Scene, SceneClass, TerrainBox

__all__ = ["Instance", "Scene", "SceneClass", "TerrainBox", "extract_scene"]
