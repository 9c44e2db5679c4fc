"""The steps from a map to its objects, placements and counts."""
