"""The survey's rules: what a reader must answer, and how raw answers become one index."""
