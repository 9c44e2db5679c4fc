"""Reads the user's API key from the environment. The key is never stored."""

import os
from typing import NamedTuple

from lorelake_core.books.claude.outcomes import AccountError


class Key(NamedTuple):
    secret: str
    is_api_key: bool  # False for a bearer token

    def __repr__(self) -> str:
        return "Key(hidden)"


def find_key() -> Key:
    api_key, token = (os.environ.get(name, "").strip() for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
    secret = api_key or token
    if not secret:
        raise AccountError("Claude needs a key. Set ANTHROPIC_API_KEY, or use --reader layout to read offline.")
    if not (secret.isascii() and secret.isprintable()):
        raise AccountError("The key holds characters that no key has. Copy it into ANTHROPIC_API_KEY again.")
    return Key(secret, bool(api_key))
