"""Pictures and files that describe a map, for people and engines."""
