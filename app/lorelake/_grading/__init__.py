"""Grades a file of replies against a set of questions."""
