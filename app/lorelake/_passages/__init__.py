"""Sets a book's passages out as blocks, which each output then writes in its own form."""
