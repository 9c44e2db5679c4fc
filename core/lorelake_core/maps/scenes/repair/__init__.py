"""Recovers the classes of a map whose colours were blended, compressed or shifted."""
