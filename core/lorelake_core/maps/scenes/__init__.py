"""Semantic maps: flat-colour images whose colours a catalog names."""
