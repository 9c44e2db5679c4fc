"""Fits the two networks that read a map's keys, on maps that it makes. It needs PyTorch and Debian's fonts.

    python training/fit_map_keys.py build/map_keys

The folder keeps the made maps and both networks, so that either can be fitted further with --finder-steps 0 or
--speller-steps 0. The speller learns last, partly from the finder's mistakes.
"""

import argparse
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from made_maps.examples import finder_batch, speller_batch
from made_maps.tiles import Tile, make_tile
from torch import Tensor, nn
from torch.nn import functional

from lorelake_core.books.level_maps.pixel_keys import finder, network, speller

# Channels out, kernel, stride and padding of each hidden layer.
FINDER_LAYERS = [(16, 4, 2, 1), (24, 3, 2, 1), (24, 3, 1, 1), (48, 3, 2, 1), (48, 3, 1, 1), (48, 3, 1, 1)]
SPELLER_LAYERS = [(24, 4, 2, 1), (48, 3, 2, 1), (48, 3, 1, 1), (96, 3, 2, 1), (96, 3, 1, 1), (256, (4, 6), 1, 0)]
FINDER_BATCH = 8
SPELLER_BATCH = 96
MISTAKE_TILES = 1000  # few, since the finder is slow to run on whole tiles


class WholeWindow(nn.Conv2d):
    """A convolution as large as its input, done as one product of matrices, which is much faster."""

    def forward(self, values: Tensor) -> Tensor:
        kernel = self.weight.permute(0, 2, 3, 1).flatten(1)
        return functional.linear(values.permute(0, 2, 3, 1).flatten(1), kernel)[..., None, None]


def build(layers: list[tuple], outputs: int, saved: Path) -> nn.Sequential:
    parts, channels = [], 3
    for width, kernel, stride, padding in layers:
        convolution = nn.Conv2d if padding else WholeWindow
        parts += [
            convolution(channels, width, kernel, stride, padding, bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(True),
        ]
        channels = width
    model = nn.Sequential(*parts, nn.Conv2d(channels, outputs, 1)).to(memory_format=torch.channels_last)
    if saved.exists():
        model.load_state_dict(torch.load(saved))
    return model


def apply(model: nn.Module, pictures: np.ndarray) -> Tensor:
    return model(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 127.5 - 1).permute(0, 2, 3, 1)


def finder_loss(model: nn.Module, tiles: list[Tile], random: np.random.Generator) -> Tensor:
    pictures, *arrays = finder_batch(tiles, FINDER_BATCH, random)
    heat, boxes = map(torch.from_numpy, arrays)
    outputs, is_near = apply(model, pictures), heat > 0
    logits = outputs[..., 0]
    # Cells that are already right, as most of the empty ones are, count for little.
    missed = (
        functional.binary_cross_entropy_with_logits(logits, heat, reduction="none") * (logits.sigmoid() - heat) ** 2
    )
    misplaced = (outputs[is_near][:, 1:] - boxes[is_near]).abs().sum(1) * heat[is_near]
    return (2 * missed.sum() + misplaced.sum()) / heat.sum().clamp(min=1)


def speller_loss(model: nn.Module, tiles: list[Tile], mistakes: list, random: np.random.Generator) -> Tensor:
    patches, *arrays = speller_batch(tiles, mistakes, SPELLER_BATCH, random)
    is_label, styles, boxes, characters = map(torch.from_numpy, arrays)
    outputs = apply(model, patches)[:, 0, 0]
    labels = outputs[is_label]
    logits = labels[:, speller.CHARACTERS].reshape(-1, len(speller.ALPHABET))
    return (
        2 * functional.binary_cross_entropy_with_logits(outputs[:, speller.IS_LABEL], is_label.float())
        + functional.binary_cross_entropy_with_logits(labels[:, speller.STYLE], styles[is_label])
        + 4 * functional.l1_loss(labels[:, speller.BOX], boxes[is_label])
        + speller.SLOTS * functional.cross_entropy(logits, characters[is_label].flatten())
    )


def fit(model: nn.Module, loss_of_batch: Callable[[], Tensor], steps: int, rate: float, saved: Path) -> None:
    if not steps:
        return
    optimizer = torch.optim.AdamW(model.train().parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, steps, pct_start=0.08, anneal_strategy="linear")
    losses = []
    for step in range(1, steps + 1):
        loss = loss_of_batch()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"{saved.stem} {step}/{steps}: loss {np.mean(losses[-250:]):.3f}", flush=True)
    torch.save(model.state_dict(), saved)


@torch.no_grad()
def finder_mistakes(model: nn.Module, tiles: list[Tile]) -> list[tuple[Tile, np.ndarray]]:
    """The boxes that the finder offers where there is no label."""
    mistakes = []
    for tile in tiles:
        rows = finder.decode(apply(model.eval(), np.array(tile.picture)[None])[0].numpy())
        boxes = rows[np.argsort(-rows[:, 4])[:250], :4]
        keys = np.array([label.box for label in tile.labels if label.text])
        # A thin label is easily missed by a box that shows it well, so it is compared as if it were wider.
        wide_boxes, wide_keys = (np.column_stack([b[:, :2], b[:, 2:].max(1), b[:, 3]]) for b in (boxes, keys))
        boxes = boxes[finder.overlaps(wide_boxes, wide_keys).max(axis=1) < 0.25]
        mistakes += [(tile, box) for box in boxes[finder.distinct(boxes, 0.4)[:25]]]
    return mistakes


def arrays_of(name: str, model: nn.Sequential) -> dict[str, np.ndarray]:
    """The network as `network.py` loads it, with each normalisation folded into its convolution."""
    *hidden, last = model.eval()
    layers = [*map(nn.utils.fuse_conv_bn_eval, hidden[::3], hidden[1::3]), last]
    arrays = {f"{name}.steps": np.array([(layer.stride[0], layer.padding[0]) for layer in layers])}
    for index, layer in enumerate(layers):
        arrays[f"{name}.{index}.kernel"] = layer.weight.detach().permute(2, 3, 1, 0).contiguous().half().numpy()
        arrays[f"{name}.{index}.bias"] = layer.bias.detach().numpy()
    return arrays


def load_tiles(saved: Path, count: int) -> list[Tile]:
    tiles = pickle.loads(saved.read_bytes()) if saved.exists() else []
    if len(tiles) < count:
        tiles += [make_tile(seed, finder.HEIGHTS_PX) for seed in range(len(tiles), count)]
        saved.write_bytes(pickle.dumps(tiles))
    return tiles[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tiles", type=int, default=4000)
    parser.add_argument("--finder-steps", type=int, default=4000)
    parser.add_argument("--speller-steps", type=int, default=10000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    torch.set_flush_denormal(True)
    random = np.random.default_rng(options.seed)
    tiles = load_tiles(options.folder / "tiles.pickle", options.tiles)

    saved = options.folder / "finder.pt"
    finding = build(FINDER_LAYERS, 5, saved)
    fit(finding, lambda: finder_loss(finding, tiles, random), options.finder_steps, 8e-3, saved)
    mistakes = finder_mistakes(finding, tiles[-MISTAKE_TILES:])

    saved = options.folder / "speller.pt"
    spelling = build(SPELLER_LAYERS, speller.CHARACTERS.stop, saved)
    fit(spelling, lambda: speller_loss(spelling, tiles, mistakes, random), options.speller_steps, 4e-3, saved)
    weights = Path(network.__file__).with_name(network.WEIGHTS_FILE)
    np.savez_compressed(weights, **arrays_of("finder", finding), **arrays_of("speller", spelling))


if __name__ == "__main__":
    main()
