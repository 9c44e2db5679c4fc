"""Cuts batches from tiles, with the outputs that each network should give for them."""

import numpy as np
from numpy.random import Generator

from lorelake_core.books.level_maps.pixel_keys.finder import CELL_PX
from lorelake_core.books.level_maps.pixel_keys.speller import ALPHABET, SLOTS, cut_patches, windows_round
from made_maps.tiles import SIDE_PX, Label, Tile

CUT_PX = 160
NO_LABEL = Label("", (0, 0, 1, 1), (0, 0, 0))


def finder_batch(tiles: list[Tile], count: int, random: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pictures, each cell's nearness to a label's centre, and that label's box."""
    side = CUT_PX // CELL_PX
    centres = np.stack(np.meshgrid(np.arange(side), np.arange(side)), axis=-1) + 0.5
    pictures, heats, targets = [], [], []
    for index in random.integers(len(tiles), size=count):
        left, top = random.integers(SIDE_PX - CUT_PX + 1, size=2).tolist()
        picture = np.asarray(tiles[index].picture.crop((left, top, left + CUT_PX, top + CUT_PX)))
        boxes = (np.array([label.box for label in tiles[index].labels if label.text]) - (left, top, 0, 0)) / CELL_PX
        for _ in range(random.choice([0, 1, 3], p=[0.8, 0.1, 0.1])):
            picture = np.rot90(picture)
            boxes = np.column_stack([boxes[:, 1], side - boxes[:, 0], boxes[:, 3], boxes[:, 2]])
        distances = ((boxes[:, :2] - centres[:, :, None]) ** 2).sum(axis=-1) ** 0.5
        nearest = boxes[distances.argmin(axis=-1)]
        pictures.append(_recoloured(picture, random.random() < 0.2, random))
        heats.append(((1.1 - distances.min(axis=-1)) / 0.5).clip(0, 1))
        targets.append(np.concatenate([nearest[..., :2] - centres, np.log(nearest[..., 2:])], axis=-1))
    return np.stack(pictures), np.array(heats, np.float32), np.array(targets, np.float32)


def speller_batch(
    tiles: list[Tile], mistakes: list[tuple[Tile, np.ndarray]], count: int, random: Generator
) -> tuple[np.ndarray, ...]:
    """Patches, and for each whether it is a label, and its style, box and characters."""
    rows = []
    for _ in range(count):
        tile, label, box, turns = _choose_example(tiles, mistakes, random)
        shake = random.normal(size=4) * random.choice([0.4, 1])
        box = np.hstack([box[:2] + shake[:2] * box[3] * 0.11, box[2:] * np.exp(shake[2:] * 0.13)])
        window = windows_round(box[None])
        if turns:
            sideways = np.tile(box[:2], 2) + windows_round(np.array([[0, 0, box[3], box[2]]]))[0, [1, 0, 3, 2]]
            crop = tile.picture.crop(sideways.tolist()).rotate(90 * turns, expand=True)
            patch = cut_patches(crop, np.array([[0, 0, *crop.size]]))[0]
        else:
            patch = cut_patches(tile.picture, window)[0]
        centre, reach = (window[0, :2] + window[0, 2:]) / 2, (window[0, 2:] - window[0, :2]) / 2
        is_inverted = random.random() < 0.25
        lightness, *style = label.style
        rows.append(
            (
                _recoloured(patch, is_inverted, random),
                bool(label.text),
                np.float32([1 - lightness if is_inverted else lightness, *style]),
                np.float32([*(label.box[:2] - centre) / reach, *np.log(label.box[2:] / reach)]),
                [ALPHABET.index(character) for character in _in_slots(label.text)],
            )
        )
    return tuple(np.array(column) for column in zip(*rows, strict=True))


def _choose_example(
    tiles: list[Tile], mistakes: list[tuple[Tile, np.ndarray]], random: Generator
) -> tuple[Tile, Label, np.ndarray, int]:
    """A label; or a mistake of the finder's, a piece of a word or longer label, or a label on its side."""
    kind = random.random()
    if kind < 0.2 and mistakes:
        tile, box = mistakes[random.integers(len(mistakes))]
        return tile, NO_LABEL, box, 0
    tile = tiles[random.integers(len(tiles))]
    label = tile.labels[random.integers(len(tile.labels))]
    x, y, width, height = box = np.array(label.box)
    if not label.text:
        piece = min(width, height * random.uniform(0.5, 2))
        along = np.clip(random.uniform(-0.8, 0.8), -0.5, 0.5)
        return tile, NO_LABEL, np.array([x + along * (width - piece), y, piece, height]), 0
    if kind > 0.94 and len(label.text) > 1 and width > height:
        piece = width / len(label.text)
        return tile, NO_LABEL, np.array([x + random.choice([-0.5, 0.5]) * (width - piece), y, piece, height]), 0
    if 0.2 <= kind < 0.24 and not set(label.text) <= set("0ONZXHI"):
        return tile, NO_LABEL, box, int(random.choice([1, 3]))
    return tile, label, box, 0


def _in_slots(text: str) -> str:
    """The first character takes the first slot and the last the last, so that each slot keeps to one side."""
    text = text.upper().replace("-", ".")
    return text.ljust(SLOTS) if len(text) < 2 else text[:-1].ljust(SLOTS - 1) + text[-1]


def _recoloured(picture: np.ndarray, is_inverted: bool, random: Generator) -> np.ndarray:
    picture = picture[..., random.permutation(3)]
    if random.random() < 0.3:
        contrast = random.uniform(0.55, 1)
        picture = (picture * np.float32(contrast) + np.float32(random.uniform(0, 255 * (1 - contrast)))).astype(
            np.uint8
        )
    return 255 - picture if is_inverted else picture
