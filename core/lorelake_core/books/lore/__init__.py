"""What a book says beyond its keyed areas."""
