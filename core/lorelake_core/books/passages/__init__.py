"""A whole book in its own structure: headings, prose, read-aloud text, lists, tables and stat blocks."""
