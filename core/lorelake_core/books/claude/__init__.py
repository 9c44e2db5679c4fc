"""Buys surveys from Claude. Only `api`, `replies` and `batches` import the SDK, which takes seconds to load."""
