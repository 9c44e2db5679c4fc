"""Every kind of thing that can be drawn, and its sprites, each drawn once and kept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from lorelake_core.maps.villages.art import buildings, landmarks, people, plants, props
from lorelake_core.maps.villages.art.canvas import Canvas, Mask, Pixels
from lorelake_core.maps.villages.art.palette import SHADOW
from lorelake_core.maps.villages.model import Entity

Painter = Callable[[Canvas], None]

# Each variant's painter, and how many looks it has.
_PAINTERS: dict[str, tuple[Painter, int]] = {
    **{trade: (partial(people.person, trade=trade), 21) for trade in people.TRADES},
    **dict.fromkeys(("cottage", "house", "farmhouse"), (buildings.house, 14)),
    **dict.fromkeys(("across", "down"), (props.bridge, 1)),
    **{
        painter.__name__: (painter, looks)
        for looks, painters in {
            8: (plants.flowers,),
            7: (buildings.shop, buildings.inn),
            6: (buildings.tower,),
            4: (landmarks.market_stall,),
            3: (
                buildings.church, buildings.castle, landmarks.well, landmarks.windmill, landmarks.gazebo,
                plants.oak, plants.bush, plants.crops,
            ),
            2: (
                landmarks.pond, plants.fruit, plants.poplar, people.scarecrow, people.sheep, props.headstone,
                props.rock, props.cart,
            ),
            1: (
                landmarks.fountain, plants.pine, plants.birch, plants.dead_tree, plants.stump, people.statue,
                props.lamp_post, props.cross, props.signpost, props.barrel, props.crate, props.haystack,
                props.bench, props.woodpile,
            ),
        }.items()
        for painter in painters
    },
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: Pixels
    body: Mask
    shadow: Mask

    @classmethod
    def of(cls, canvas: Canvas) -> "Sprite":
        return cls(canvas.pixels, canvas.pixels > SHADOW, canvas.pixels == SHADOW)


def sprite_of(entity: Entity, is_snowy: bool) -> Sprite:
    x0, y0, x1, y1 = entity.footprint
    return _drawn(entity.variant, x1 - x0, y1 - y0, entity.look % _PAINTERS[entity.variant][1], is_snowy)


@cache
def _drawn(variant: str, columns: int, rows: int, look: int, is_snowy: bool) -> Sprite:
    canvas = Canvas(columns, rows, look, is_snowy)
    _PAINTERS[variant][0](canvas)
    return Sprite.of(canvas)
