"""Tells whose fault an error of the API is: the account's, the service's or the request's."""

import re

from lorelake_core.books.claude.outcomes import Ending

_REMEDY_OF_STATUS = {
    401: "Set ANTHROPIC_API_KEY to a valid key.",
    402: "Add credit to the account.",
    403: "Use a key that may call this model.",
    404: "Check `model` under [claude] in lorelake.toml, and ANTHROPIC_BASE_URL if it is set.",
}
# These are sought in an error's code and in its message, since many errors have no code.
_SPEND_LIMIT = re.compile(r"credit balance|spend(ing)?[ _](limit|cap)|specified (workspace )?API usage limit", re.I)
_REMEDY_OF_WORDS = {
    re.compile(r"inference.geo", re.I): "Give the key's workspace a default inference geo, in the Claude Console.",
    re.compile(r"cmek|encryption key", re.I): "Restore the workspace's encryption key.",
    re.compile(r"organi[sz]ation|workspace|billing", re.I): "See to the account in the Claude Console.",
}
_TOO_LARGE = re.compile(r"too[ _](long|large|many|much)|context (window|limit)", re.I)
_ABOUT_THE_PAGES = re.compile(r"image|picture|messages\.\d|content (block|filter)", re.I)

# An error in a stream or in a batch's results has a type, and no status.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}
_CAUSE = re.compile(r"The API answered (\d+):? ?(.*)", re.DOTALL)


def status_of(error_type: str | None) -> int:
    return _STATUS_OF_TYPE.get(error_type or "", 500)


def classify(status: int, message: str, code: str, has_images: bool) -> tuple[Ending, str]:
    """Return an error's ending and its cause in words. A book is blamed only if the error points at its pages."""
    cause = f"The API answered {status}: {message.rstrip('.')}." if message else f"The API answered {status}."
    words = f"{code} {message}"
    if _SPEND_LIMIT.search(words):
        return "account", f"{cause} Raise the account's spending limit, or add credit."
    if status in _REMEDY_OF_STATUS:
        return "account", f"{cause} {_REMEDY_OF_STATUS[status]}"
    if status in (408, 409, 429) or status > 501:
        return "busy", cause
    if status >= 500:
        return "broken", cause
    if status == 413 or _TOO_LARGE.search(words):
        return "too_large", cause
    for pattern, remedy in _REMEDY_OF_WORDS.items():
        if pattern.search(words):
            return "account", f"{cause} {remedy}"
    if _ABOUT_THE_PAGES.search(message):
        return ("image_refused" if has_images else "rejected"), cause
    return "unexplained", cause


def reclassify(cause: str) -> Ending | None:
    """Return the ending that a stored refusal has today, if it is no longer held against its book."""
    if cause == "The reply was cut off.":  # of a single page, which now gets more room
        return "cut_off"
    found = _CAUSE.fullmatch(cause)
    ending = classify(int(found[1]), found[2], "", has_images=False)[0] if found else None
    return ending if ending in ("account", "unexplained") else None
