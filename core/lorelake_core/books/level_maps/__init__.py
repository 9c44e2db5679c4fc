"""The maps that a book draws of its levels, and the keys printed on them."""
