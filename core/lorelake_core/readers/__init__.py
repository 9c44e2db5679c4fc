"""Readers turn a document into raw survey and census answers, all of one shape."""
