"""Series of keys: 1, A, IV, B3, 1.8, 2A, 101 and hex numbers."""

from random import Random
from string import ascii_uppercase

# How often each scheme keys a site.
SCHEMES = {
    "number": 56,
    "letter": 11,
    "lower": 2,
    "roman": 4,
    "prefixed": 11,
    "dotted": 4,
    "suffixed": 3,
    "hundreds": 4,
    "hex": 3,
    "padded": 2,
}
# The schemes whose keys say which level or site they belong to.
GROUPED = ("prefixed", "dotted", "suffixed", "hundreds")


def roman(number: int) -> str:
    """A number under 90 in Roman numerals."""
    tens = ("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX")
    return tens[number // 10 % 9] + ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")[number % 10]


def key_series(random: Random, scheme: str, count: int, start: int = 1, group: int = 1, prefix: str = "") -> list[str]:
    """Consecutive keys in a scheme. `group` numbers the level or site, in the schemes that show it."""
    if scheme == "hex":
        return [f"{cell // 12 + 1:02}{cell % 12 + 1:02}" for cell in sorted(random.sample(range(160), count))]
    keys = []
    for number in range(start, start + count):
        letter = ascii_uppercase[(number - 1) % 26] * ((number - 1) // 26 + 1)
        forms = {
            "number": str(number),
            "letter": letter,
            "lower": letter.lower(),
            "roman": roman(number),
            "prefixed": f"{prefix or ascii_uppercase[(group - 1) % 26]}{number}",
            "dotted": f"{group}.{number}",
            "suffixed": f"{group}{letter}",
            "hundreds": str(group * 100 + number),
            "padded": f"{number:02}",
        }
        keys.append(forms[scheme])
    return keys


def joint_key(random: Random, keys: list[str], conjunction: str) -> str:
    """How several consecutive keys are printed over one entry."""
    first, last = keys[0], keys[-1]
    if first[0].isdigit() and first[-1].isalpha():
        return f"{first}-{last[-1]}"
    forms = [f"{first}-{last}", f"{first}–{last}", ", ".join(keys)]
    if len(keys) == 2:
        forms += [f"{first} {conjunction} {last}", f"{first} & {last}", f"{first} / {last}"]
    return random.choice(forms)
