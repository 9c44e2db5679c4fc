"""Paints villagers and their look-alikes. Only a villager has a skin-coloured face and stands on two feet."""

from lorelake_core.maps.villages.art import palette as pal
from lorelake_core.maps.villages.art.buildings import brickwork
from lorelake_core.maps.villages.art.canvas import Canvas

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
    cloth = canvas.pick((pal.RED, pal.BLUE, pal.PURPLE, pal.RED, pal.TEAL, pal.PINK, pal.BLUE))
    hair = canvas.pick((pal.WOOD, pal.INK, pal.GOLD - 1, pal.ORANGE - 1, pal.WOOD - 1))
    skin = canvas.pick((pal.FAIR, pal.TAN, pal.FAIR, pal.BROWN + 1, pal.FAIR, pal.TAN + 1), every=3)
    colours = {
        "h": hair, "H": hair + 1, "s": skin, "e": pal.INK - 2, "c": cloth, "C": cloth + 1, "d": cloth - 1,
        "w": pal.WOOD - 1, "g": pal.GOLD, "l": pal.SLATE - 1, "a": pal.SNOW + 1,
        "y": pal.STRAW, "Y": pal.STRAW + 1, "r": pal.RED, "m": pal.STONE, "M": pal.STONE + 2,
    }  # fmt: skip
    clothes, headgear = canvas.pick(_OUTFITS[trade])
    canvas.stencil(2, 8, clothes, colours)
    canvas.stencil(2, 1, _HEAD, colours)
    canvas.stencil(2, 1, headgear, colours)
    bare = canvas.pixels == 0
    canvas.outline()
    canvas.fill(bare & (canvas.pixels > 0), pal.INK - 1)  # the smallest thing counted gets the strongest line
    canvas.shadow(canvas.oval(2, 12, 15, 16))


def scarecrow(canvas: Canvas) -> None:
    canvas.solid(canvas.box(7, 10, 9, 30) | canvas.box(1, 13, 15, 15), pal.PLANK)
    rags = """y.cccccccccc.y yycccccpccccyy y...ccppcc...y ....cccccc....
        ....cpcccc.... ....c.cc.c.... ....yy..yy.... ....y....y...."""
    canvas.stencil(1, 12, rags, {"y": pal.STRAW + 1, "c": canvas.pick((pal.SLATE, pal.WOOD + 1)), "p": pal.RED})
    canvas.solid(canvas.oval(3, 4, 13, 12), pal.ORANGE)
    canvas.stencil(5, 6, "ii..ii .i..i. ...... i.ii.i .i..i.", {"i": pal.INK})
    canvas.solid(canvas.box(2, 4, 14, 5) | canvas.taper(5, 1, 11, 4, 1), pal.WOOD - 1, snow=1)
    canvas.stand(3, 4)


def statue(canvas: Canvas) -> None:
    canvas.solid(canvas.box(2, 27, 14, 30), pal.STONE)
    canvas.solid(canvas.box(4, 20, 12, 27), brickwork(canvas, pal.STONE, 8, 8))
    canvas.rect(6, 23, 10, 25, pal.GOLD - 1)
    canvas.edged(canvas.box(3, 18, 13, 20), pal.STONE + 1, snow=1)
    figure = """..........L ....LLs...L ...LLssd..L ...Lsssd..L ....ssd..sss .....d....s ..LLLsssdss .LLLssssdd
        .LdLsssd .LdLsssd .s.Lsssd ...Lsssd ...Ls.sd ...Ls.sd ...Ls.sd ..LLs.ssd"""
    canvas.stencil(2, 2, figure, {"L": pal.STONE + 2, "s": pal.STONE + 1, "d": pal.STONE - 1})
    canvas.stand()


def sheep(canvas: Canvas) -> None:
    fleece = """...WWWWW..... .WWWWWWWww... WWWWWWWwiiii. WWWwWWWwwiWii WWWWWWwwwiiii
        wWWWwWwwwwii. .wwwwwwwww... ..i.i..i.i... ..i.i..i.i..."""
    canvas.stencil(1, 5, fleece, {"W": pal.SNOW + 1, "w": pal.SNOW - 1, "i": pal.INK + 1})
    canvas.stand()
    if canvas.look % 2:
        canvas.pixels = canvas.pixels[:, ::-1]
