"""Semantic maps: their objects, placements and generated counting questions."""
