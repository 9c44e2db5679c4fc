"""Decodes text files in the encodings that editors save."""

import json
import re

# Bytes that are not UTF-8, and those that only look so: in Windows-1252, `groß“` ends in a valid letter of N'Ko.
_WINDOWS_BYTES = re.compile(
    r"[\udc80-\udcff]+|(?<=[A-Za-z])[\u0240-\u02af\u0370-\u1dff\u2e80-\ufdff](?![\x80-\ud7ff\ue000-\uffff])"
)
# The five bytes that Windows-1252 leaves out keep their numbers, as they do on Windows, so that none is lost.
_WINDOWS_CHARACTERS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}
# One inside the text is left by joining two files.
_BYTE_ORDER_MARK = re.compile(r"^\ufeff", re.MULTILINE)


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, or UTF-8 to which an editor has added some Windows-1252."""
    encoding = json.detect_encoding(data)
    if encoding.startswith("utf-8"):
        text = "".join(map(_decode_line, data.splitlines(keepends=True)))
    else:
        text = data.decode(encoding, errors="replace")
    return _BYTE_ORDER_MARK.sub("", text)


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return _WINDOWS_BYTES.sub(_as_windows_1252, line.decode(errors="surrogateescape"))


def _as_windows_1252(match: re.Match[str]) -> str:
    return match[0].encode(errors="surrogateescape").decode("latin-1").translate(_WINDOWS_CHARACTERS)
