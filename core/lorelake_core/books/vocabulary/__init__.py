"""Words for places and for the parts of a book, shared by the layout reader, the census and the monster finder."""
