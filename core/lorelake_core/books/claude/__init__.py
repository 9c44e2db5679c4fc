"""Buys surveys from Claude. Only `api` and `batches` import the SDK, which takes seconds to load."""
