"""Pixel art for villages. Every sprite is drawn by code, 16 pixels to a tile, and the picture is then enlarged."""

from lorelake_core.maps.villages.art.picture import RENDERER_VERSION, Picture, draw_village

__all__ = ["RENDERER_VERSION", "Picture", "draw_village"]
