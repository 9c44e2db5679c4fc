"""Writes files into folders that users share with lorelake."""
