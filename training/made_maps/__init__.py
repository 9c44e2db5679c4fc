"""Makes pieces of dungeon maps with labels in known places, to train the reader of map keys."""
