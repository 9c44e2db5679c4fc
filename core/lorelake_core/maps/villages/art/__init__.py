"""Pixel art for villages. Every sprite is drawn by code, 16 pixels to a tile, and the picture is then enlarged."""
