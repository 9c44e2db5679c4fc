"""Paints villagers and their look-alikes. Only a villager has a skin-coloured face and stands on two feet."""

from lorelake_core.maps.villages.art.buildings import brickwork
from lorelake_core.maps.villages.art.canvas import Canvas
from lorelake_core.maps.villages.art.palette import (
    BLUE,
    BROWN,
    FAIR,
    GOLD,
    INK,
    ORANGE,
    PINK,
    PLANK,
    PURPLE,
    RED,
    SLATE,
    SNOW,
    STONE,
    STRAW,
    TAN,
    TEAL,
    WOOD,
)

_HEAD = "...hhhhhh... ..hHHhhhhh.. ..hhhhhhhh.. ..hssssssh.. ..ssessess.. ..ssessess.. ...ssssss..."
_TUNIC = "..CCcsscccd. .CCccccccdd. .sdwwggwwds. ...cccccd... ...ll..ll... ...ww..ww..."
_DRESS = "..CCcsscccd. .CCcaaaacdd. .s.caaaad.s. ..Ccaaaacd.. .CCccccccdd. ...ww..ww..."
_ROBE = "..CCcggcccd. .CCccggccdd. .sCccggccds. ..Cccggccd.. ..Cccggccd.. ...ww..ww..."
_LONG_HAIR = ".......rr... . .h........h. .hh......hh. .hh......hh. ..h......h.."
_STRAW_HAT = "...yYYyyy... ...rrrrrr... yYYYyyyyyyyy"
_HELMET = "....MMmm...m ..MMMmmmmm.M ..mmmmmmmm.m ..m......m.w ..m......m.w ...........w ...........w ...........w"
_BEARD = "...aaaaaa... ..aaaaaaaa.. ..assssssa.. ..a......a.. . . ...aaaaaa... ....aaaa.... .....aa....."
_BUN = "...aaaaaa... ..aaaaaaaa.. ..aaaaaaaa.. .aa......aa."
_CAP = "..aaaaaaaa.. ..aaaaaaaa.. ...aaaaaa..."
_OUTFITS = {
    "farmer": ((_TUNIC, _STRAW_HAT), (_DRESS, _STRAW_HAT), (_TUNIC, "")),
    "merchant": ((_DRESS, _LONG_HAIR), (_DRESS, _CAP), (_TUNIC, _LONG_HAIR)),
    "guard": ((_TUNIC, _HELMET),),
    "elder": ((_ROBE, _BEARD), (_DRESS, _BUN)),
}
TRADES = tuple(_OUTFITS)


def person(canvas: Canvas, trade: str) -> None:
    cloth = canvas.pick((RED, BLUE, PURPLE, RED, TEAL, PINK, BLUE))
    hair = canvas.pick((WOOD, INK, GOLD - 1, ORANGE - 1, WOOD - 1))
    colours = {
        "h": hair, "H": hair + 1, "s": canvas.pick((FAIR, TAN, FAIR, BROWN + 1, FAIR, TAN + 1), every=3), "e": INK - 2,
        "c": cloth, "C": cloth + 1, "d": cloth - 1, "w": WOOD - 1, "g": GOLD, "l": SLATE - 1, "a": SNOW + 1,
        "y": STRAW, "Y": STRAW + 1, "r": RED, "m": STONE, "M": STONE + 2,
    }  # fmt: skip
    clothes, headgear = canvas.pick(_OUTFITS[trade])
    canvas.stencil(2, 8, clothes, colours)
    canvas.stencil(2, 1, _HEAD, colours)
    canvas.stencil(2, 1, headgear, colours)
    bare = canvas.pixels == 0
    canvas.outline()
    canvas.fill(bare & (canvas.pixels > 0), INK - 1)  # the smallest thing counted gets the strongest line
    canvas.shadow(canvas.oval(2, 12, 15, 16))


def scarecrow(canvas: Canvas) -> None:
    canvas.solid(canvas.box(7, 10, 9, 30) | canvas.box(1, 13, 15, 15), PLANK)
    rags = """y.cccccccccc.y yycccccpccccyy y...ccppcc...y ....cccccc....
        ....cpcccc.... ....c.cc.c.... ....yy..yy.... ....y....y...."""
    canvas.stencil(1, 12, rags, {"y": STRAW + 1, "c": canvas.pick((SLATE, WOOD + 1)), "p": RED})
    canvas.solid(canvas.oval(3, 4, 13, 12), ORANGE)
    canvas.stencil(5, 6, "ii..ii .i..i. ...... i.ii.i .i..i.", {"i": INK})
    canvas.solid(canvas.box(2, 4, 14, 5) | canvas.taper(5, 1, 11, 4, 1), WOOD - 1, snow=1)
    canvas.stand(3, 4)


def statue(canvas: Canvas) -> None:
    canvas.solid(canvas.box(2, 27, 14, 30), STONE)
    canvas.solid(canvas.box(4, 20, 12, 27), brickwork(canvas, STONE, 8, 8))
    canvas.rect(6, 23, 10, 25, GOLD - 1)
    canvas.edged(canvas.box(3, 18, 13, 20), STONE + 1, snow=1)
    figure = """..........L ....LLs...L ...LLssd..L ...Lsssd..L ....ssd..sss .....d....s ..LLLsssdss .LLLssssdd
        .LdLsssd .LdLsssd .s.Lsssd ...Lsssd ...Ls.sd ...Ls.sd ...Ls.sd ..LLs.ssd"""
    canvas.stencil(2, 2, figure, {"L": STONE + 2, "s": STONE + 1, "d": STONE - 1})
    canvas.stand()


def sheep(canvas: Canvas) -> None:
    fleece = """...WWWWW..... .WWWWWWWww... WWWWWWWwiiii. WWWwWWWwwiWii WWWWWWwwwiiii
        wWWWwWwwwwii. .wwwwwwwww... ..i.i..i.i... ..i.i..i.i..."""
    canvas.stencil(1, 5, fleece, {"W": SNOW + 1, "w": SNOW - 1, "i": INK + 1})
    canvas.stand()
    if canvas.look % 2:
        canvas.pixels = canvas.pixels[:, ::-1]
