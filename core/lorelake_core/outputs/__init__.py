"""Files that lorelake writes for people and engines."""
