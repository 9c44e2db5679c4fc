"""What a village can hold. Questions ask about kinds, and never about variants."""

from typing import NamedTuple

Size = tuple[int, int]


class Kind(NamedTuple):
    hex: str  # in the semantic map
    variants: dict[str, Size]  # each variant's width and height, in tiles


def _alike(size: Size, *variants: str) -> dict[str, Size]:
    return dict.fromkeys(variants, size)


GROUNDS = {"grass": "#a0d870", "path": "#d8c090", "river": "#2060d0", "orchard": "#70b030", "cemetery": "#609078"}

KINDS = {
    "building": Kind(
        "#c03020",
        {
            "cottage": (3, 2),
            "house": (3, 3),
            "farmhouse": (4, 3),
            "shop": (3, 3),
            "inn": (4, 3),
            "tower": (2, 4),
            "church": (3, 4),
            "castle": (5, 4),
        },
    ),
    "tree": Kind("#106020", _alike((1, 2), "oak", "pine", "birch", "poplar", "fruit")),
    "person": Kind("#f040e0", _alike((1, 1), "farmer", "merchant", "guard", "elder")),
    "lamp_post": Kind("#ffe020", {"lamp_post": (1, 2)}),
    "well": Kind("#202880", {"well": (2, 2)}),
    "pond": Kind("#40d0e0", {"pond": (3, 2)}),
    "grave_marker": Kind("#f0f0f0", _alike((1, 1), "headstone", "cross")),
    "windmill": Kind("#f08020", {"windmill": (3, 4)}),
    "gazebo": Kind("#f0a0b0", {"gazebo": (2, 2)}),
    "market_stall": Kind("#a02070", {"market_stall": (2, 2)}),
    "dead_tree": Kind("#282018", {"dead_tree": (1, 2)}),
    "bush": Kind("#20a060", {"bush": (1, 1)}),
    "scarecrow": Kind("#b09010", {"scarecrow": (1, 2)}),
    "statue": Kind("#9070d0", {"statue": (1, 2)}),
    "signpost": Kind("#a06848", {"signpost": (1, 1)}),
    "fountain": Kind("#a0c0ff", {"fountain": (2, 2)}),
    "bridge": Kind("#603810", {"across": (2, 1), "down": (1, 2)}),
    "prop": Kind(
        "#686068",
        _alike((1, 1), "flowers", "rock", "barrel", "crate", "sheep", "haystack", "stump")
        | _alike((2, 1), "bench", "cart", "woodpile")
        | {"crops": (3, 2)},
    ),
}

# The kinds that could be mistaken for each target.
LOOK_ALIKES = {
    "building": ("windmill", "gazebo", "market_stall"),
    "tree": ("bush",),
    "person": ("scarecrow", "statue"),
    "lamp_post": ("signpost",),
    "well": ("fountain",),
    "pond": ("fountain",),
    "grave_marker": ("statue",),
}
