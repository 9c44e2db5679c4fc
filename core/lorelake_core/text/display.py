"""Makes users' text and file names safe for a one-line message or a row."""

import os
import re
from pathlib import Path

from lorelake_core.errors import InputError

# Control characters, line and paragraph separators, and the surrogates that stand for bytes that were not text.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def clean_line(text: str) -> str:
    """The text as one line that can be printed and stored. Emoji and every script pass unchanged."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def display_name(path: Path) -> str:
    """The file's name for a message, even if the name is not UTF-8 or holds a line break."""
    return clean_line(os.fsencode(path.name).decode("utf-8", errors="replace"))


def unreadable(path: Path, error: OSError) -> InputError:
    """The error to raise for a file that cannot be opened."""
    return InputError(f"{display_name(path)} cannot be opened ({error.strerror}). Check its path and permissions.")
