"""The steps from a PDF to its index."""
