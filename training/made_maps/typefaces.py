"""Sets text in Debian's fonts, or with digits drawn as if by a pen."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

FONT_FOLDER = Path("/usr/share/fonts")
# Each Debian package, its files, and how often they are used.
FONTS = [
    ("fonts-liberation2", "LiberationSans-[RB]*[rd].ttf", 7),
    ("fonts-liberation2", "LiberationSerif-*", 4),
    ("fonts-urw-base35", "Nimbus*.otf", 4),
    ("fonts-urw-base35", "URW*.otf", 3),
    ("fonts-urw-base35", "[CPZ]0[05][239]-*.otf", 3),
    ("fonts-dejavu-core", "DejaVuS*", 3),
    ("fonts-open-sans", "OpenSans-*", 3),
    ("fonts-crosextra-carlito", "Carlito-*", 2),
    ("fonts-league-spartan", "LeagueSpartan-*", 2),
    ("fonts-yanone-kaffeesatz", "YanoneKaffeesatz-[BMRS]*", 2),
    ("fonts-play", "Play-*.ttf", 2),
    ("fonts-jura", "Jura-*", 1),
    ("fonts-quicksand", "Quicksand-*", 1),
    ("fonts-routed-gothic", "routed-gothic*", 1),
    ("fonts-roboto-slab", "RobotoSlab-*", 1),
    ("fonts-linuxlibertine", "Lin*_R*", 2),
    ("fonts-vollkorn", "Vollkorn-*", 2),
    ("fonts-ebgaramond", "EBGaramond*-Regular.otf", 1),
    ("fonts-oldstandard", "OldStandard-*", 1),
    ("fonts-goudybookletter", "GoudyBookletter*", 1),
    ("fonts-essays1743", "Essays1743*", 1),
    ("fonts-klaudia-berenika", "Berenika*", 1),
    ("fonts-isabella", "Isabella.ttf", 0.7),
    ("fonts-blankenburg", "Blankenburg*", 0.6),
    ("fonts-gamaliel", "Gamaliel.ttf", 0.4),
    ("fonts-comic-neue", "ComicNeue-*", 2),
    ("fonts-bwht", "BecauseWe*", 3),
    ("fonts-dkg-handwriting", "dkg*", 1),
    ("fonts-breip", "Breip.ttf", 0.5),
    ("fonts-dustin", "Domestic_Manners.ttf", 1),
    ("fonts-humor-sans", "Humor-Sans.ttf", 1),
    ("fonts-rufscript", "Rufscript*", 1),
    ("fonts-sjfonts", "SteveHand.ttf", 0.5),
    ("fonts-tomsontalks", "TomsonTalks.ttf", 1),
    ("fonts-yusei-magic", "YuseiMagic-*", 1),
    ("fonts-kaushanscript", "KaushanScript-*", 0.5),
    ("fonts-leckerli-one", "LeckerliOne-*", 0.5),
]
POSTER_FONTS = [
    "Play-Bold.ttf",
    "OpenSans-*Bold.ttf",
    "YanoneKaffeesatz-Bold.otf",
    "NimbusSans*-Bold.otf",
    "Jura-Bold.otf",
]
CAPITAL_PX = 40
BASELINE_PX = 64
LINE_PX = 96
# Ways to write each digit: strokes parted by commas, through points of two figures, x from 0 to 6 and y from 0 to 9.
PEN_DIGITS = {
    "0": ["30 00 09 69 60 30"],
    "1": ["10 19", "03 30,30 39", "02 30,30 39,09 69", "00 20,20 29"],
    "2": ["02 00 60 64 06 09,09 69", "02 20 60 63 09,09 69"],
    "3": ["01 10 60 64 24,24 64 69 19 08", "00 60,60 23,23 64 69 09", "02 00 60 64 24,24 64 69 09 07"],
    "4": ["10 05,05 65,50 59", "40 06,06 66,40 49", "00 05 65,60 69", "30 06,06 66,44 49"],
    "5": ["60 10,10 04,04 63 69 19 08", "60 00,00 04,04 64 69 09 07"],
    "6": ["50 10 05 09 69 64 04", "62 60 00 09 69 64 04", "40 05 09 69 64 15"],
    "7": ["00 60,60 29", "00 60,60 29,15 65", "02 00,00 60,60 34 39", "00 50,50 52 19"],
    "8": ["34 04 00 60 64 34 04 09 69 64 34", "30 00 03 66 69 09 06 63 60 30"],
    "9": ["62 50 00 05 55 61,61 59", "65 05 00 60 69 09 07", "64 05 00 60 65 29"],
}


class Face(NamedTuple):
    font: Path
    boldness_px: int
    spacing_px: int
    pen_px: int  # 0 to take the digits from the font too
    stretch: float  # of its width


def choose_face(random: Random) -> Face:
    _, pattern, _ = random.choices(FONTS, [weight for *_, weight in FONTS])[0]
    if not _files(pattern):
        raise SystemExit(f"A font is missing. Run: apt-get install {' '.join(sorted({name for name, *_ in FONTS}))}")
    font = random.choice(_files(pattern))
    boldness_px = random.choice([0, 0, 0, 1, 1, 2])
    pen_px = random.choice([3, 4, 5, 6, 8, 10]) if random.random() < 0.13 else 0
    stretch = random.uniform(0.5, 0.8) if random.random() < 0.12 else random.uniform(0.85, 1.15)
    if random.random() < 0.22:
        # Poster type: heavy, narrow and squarish.
        font = random.choice(_files(random.choice(POSTER_FONTS)))
        boldness_px, pen_px, stretch = random.randint(0, 2), random.choice([0, 0, 9, 11]), random.uniform(0.4, 0.8)
    return Face(font, boldness_px, random.randint(-2, 3) + 2 * boldness_px, pen_px, stretch)


def set_text(text: str, face: Face, random: Random) -> Image.Image:
    """The text's ink as a mask, cut close, with capitals about CAPITAL_PX high."""
    line, x = Image.new("L", (LINE_PX * (len(text) + 1), LINE_PX)), 0
    for character in text:
        is_penned = face.pen_px and character in PEN_DIGITS
        glyph, advance = _penned(character, face.pen_px, random) if is_penned else _glyph(character, *face[:2])
        line.paste(255, (x, 0), glyph)
        x += advance + face.spacing_px
    return line.crop(line.getbbox())


@cache
def _files(pattern: str) -> list[Path]:
    return sorted(FONT_FOLDER.rglob(pattern))


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    _, top, _, bottom = ImageFont.truetype(path, 100).getbbox("H")
    return ImageFont.truetype(path, round(100 * CAPITAL_PX / (bottom - top)))


@cache
def _glyph(character: str, path: Path, boldness_px: int) -> tuple[Image.Image, int]:
    glyph, font = Image.new("L", (LINE_PX, LINE_PX)), _font(path)
    ImageDraw.Draw(glyph).text((12, BASELINE_PX), character, 255, font, "ls", stroke_width=boldness_px)
    return glyph, round(font.getlength(character))


def _penned(digit: str, pen_px: int, random: Random) -> tuple[Image.Image, int]:
    glyph = Image.new("L", (LINE_PX, LINE_PX))
    draw, unit = ImageDraw.Draw(glyph), CAPITAL_PX / 9
    shake, corner = random.uniform(0, 1.8), random.choice([0.15, 0.25, 0.3, 0.3])
    for stroke in random.choice(PEN_DIGITS[digit]).split(","):
        points = [
            complex(15 + int(x) * unit * 0.85, BASELINE_PX - CAPITAL_PX + int(y) * unit)
            + complex(random.gauss(0, shake), random.gauss(0, shake))
            for x, y in stroke.split()
        ]
        for _ in range(2):
            cut = [a + (b - a) * part for a, b in pairwise(points) for part in (corner, 1 - corner)]
            points = [points[0], *cut, points[-1]]
        draw.line([(point.real, point.imag) for point in points], 255, pen_px, "curve")
    return glyph, glyph.getbbox()[2] - 10 + pen_px // 2
