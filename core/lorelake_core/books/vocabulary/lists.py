"""Loads the word lists of this folder, each when it is first needed."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def word_file(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def listed(meaning: str) -> list[str]:
    """Every word with this meaning in meanings.toml, in all languages."""
    return [word for words in word_file("meanings")[meaning].values() for word in words.split()]
