"""Quotes the arguments of commands that users are given to copy."""

import re
import shlex
import sys

_PLAIN = re.compile(r"[A-Za-z0-9_./:][A-Za-z0-9_./:-]*")
# What ends or changes a text between double quotes in PowerShell.
_NEEDS_SINGLE_QUOTES = re.compile(r'["“”„`]|\$[\w{($?^:]')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def shell_word(text: str) -> str:
    """The text as one argument for this system's shells."""
    return windows_word(text) if sys.platform == "win32" else shlex.quote(text)


def windows_word(text: str) -> str:
    """The text as one argument for both cmd.exe and PowerShell; for PowerShell alone if no form suits both."""
    if _PLAIN.fullmatch(text):
        return text
    if _NEEDS_SINGLE_QUOTES.search(text):
        return "'{}'".format(_SINGLE_QUOTE.sub(r"\g<0>\g<0>", text))
    closing_backslashes = text[len(text.rstrip("\\")) :]  # doubled, or the last would escape the quote
    return f'"{text}{closing_backslashes}"'
