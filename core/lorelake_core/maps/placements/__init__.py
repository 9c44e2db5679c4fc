"""What a game engine puts where: a map's objects after a strategy, its roads and its water level."""
