"""The key grammar: what an area's key is, and how books print one. Every reader and check uses it."""
