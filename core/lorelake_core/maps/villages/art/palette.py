"""One palette of five-shade ramps. A name is its ramp's middle shade, so `WOOD - 1` is darker and `WOOD + 1` lighter.

Seasons change the colours behind the indexes of the ground and the leaves, and so most sprites serve all year.
"""

from functools import cache

import numpy as np

CLEAR, SHADOW = 0, 1
SHADES = 5
DARKEST = (np.arange(256) // SHADES * SHADES).astype(np.uint8)  # the darkest shade in each index's ramp

# fmt: off
(
    GRASS, ORCHARD, CEMETERY, PATH, WATER, BANK, LEAF, WARM_LEAF, PALE_LEAF, FRUIT_LEAF, FRUIT, PETAL,
    PINE, WOOD, PLANK, STRAW, STONE, IRON, PLASTER, BRICK, SNOW, GLASS, GOLD, SOIL, DEADWOOD, COPPER,
    RED, ORANGE, GREEN, TEAL, BLUE, SLATE, PURPLE, PINK, FAIR, TAN, BROWN, INK,
) = range(7, 7 + 38 * SHADES, SHADES)

_ALL_YEAR = {
    PATH: "8f6f48 b08e5c dfc48c e8d29e f3e3b8", WATER: "27588f 3580c0 3f93d2 62b3e4 c9eef8",
    BANK: "5c4a36 8a6c48 b89c68 d6c08a e8d8a8", SNOW: "66789c bccce4 e6eef8 f6faff ffffff",
    INK: "1c1626 282034 3a3048 504660 6a607a",
    PINE: "2c7d5c", WOOD: "86552f", PLANK: "c08c52", STRAW: "dfb552", STONE: "a0a3ac", IRON: "454a5e",
    PLASTER: "efe0bd", BRICK: "c07a5c", GLASS: "86c8e6", GOLD: "ffcf4a", SOIL: "80583c", DEADWOOD: "85746c",
    COPPER: "8fb0a8", RED: "cc4a42", ORANGE: "e3823a", GREEN: "4f9e48", TEAL: "35968f", BLUE: "4472c4",
    SLATE: "66729a", PURPLE: "8c5aae", PINK: "ec86a8", FAIR: "f8cfa6", TAN: "dba06e", BROWN: "a56c48",
}
_BY_SEASON = {
    "spring": {
        GRASS: "55994a 6fb257 8ccb68 96d26e b4e288", ORCHARD: "6a9840 86b050 a9d06c b4d876 cce696",
        CEMETERY: "3f6e54 54876a 6ca07c 74a882 94c09c", LEAF: "459e44", WARM_LEAF: "ee9cbc",
        PALE_LEAF: "5fb044", FRUIT_LEAF: "409a50", FRUIT: "ffd0e0", PETAL: "fff4f4",
    },
    "summer": {
        GRASS: "478a40 5ca04a 7aba58 83c15e a4d678", ORCHARD: "648c38 7ea446 a0c45e aacc68 c4dc88",
        CEMETERY: "3a664c 4e7e60 669872 6ea078 8cb892", LEAF: "368c40", WARM_LEAF: "a8484e",
        PALE_LEAF: "58a23a", FRUIT_LEAF: "348844", FRUIT: "ee4438", PETAL: "ffe878",
    },
    "autumn": {
        GRASS: "707834 868c42 a3a854 acae5a c8c474", ORCHARD: "94843c ae9c4c cabc68 d2c472 e4d894",
        CEMETERY: "4a5e48 60765a 7a906e 829874 a0b090", LEAF: "dc7a2c", WARM_LEAF: "c8402f",
        PALE_LEAF: "eebc34", FRUIT_LEAF: "54842f", FRUIT: "e63c30", PETAL: "dc7434",
    },
    "winter": {
        GRASS: "a4b6d0 bccce2 e2ebf5 ecf2f9 ffffff", ORCHARD: "94b0ac aec8c4 d0e4de daebe6 f4fcf8",
        CEMETERY: "848eac 9ca6c2 bec6da c6cee0 e6eaf4", PATH: "7e6c5c a8947c c8b498 d2c0a6 e6dac6",
        BANK: "5a6884 8898b4 c0d0e4 f6faff ffffff", LEAF: "3f8458", WARM_LEAF: "a85640",
        PALE_LEAF: "6a9450", FRUIT_LEAF: "3a8050", FRUIT: "e04038", PETAL: "ffffff",
    },
}
# fmt: on

_COOL, _WARM = np.array([34, 20, 56]), np.array([255, 250, 222])


def _ramp(colours: str) -> bytes:
    """Return a ramp's five shades: as given, or made from one colour by adding cool shadow and warm light."""
    given = bytes.fromhex(colours)
    if len(given) > 3:
        return given
    base = np.array(list(given))
    steps = ((_COOL, 64), (_COOL, 26), (_COOL, 0), (_WARM, 22), (_WARM, 50))
    return bytes(int(level) for tint, share in steps for level in (base * (100 - share) + tint * share) // 100)


@cache
def palette(season: str) -> bytes:
    ramps = _ALL_YEAR | _BY_SEASON[season]
    return bytes(3 * SHADES) + b"".join(_ramp(ramps[middle]) for middle in sorted(ramps))
