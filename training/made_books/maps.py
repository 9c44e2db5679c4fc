"""Drawings that look like a site's map."""

import math
from random import Random

from .blocks import BLACK, WHITE, Type
from .canvas import Canvas, Point, text_width

Box = tuple[float, float, float, float]


def draw_map(canvas: Canvas, random: Random, box: Box, keys: list[str], size: float) -> list[Point]:
    """Draw a room for each key, labelled unless the key is empty, and return the rooms' centres."""
    left, top, width, height = box
    across = max(2, math.ceil(math.sqrt(len(keys) * 1.5 * width / height)))
    down = max(2, math.ceil(len(keys) * 1.4 / across))
    step_x, step_y = width / across, height / down
    free = [(column, row) for column in range(across) for row in range(down)]
    cell, centres = random.choice(free), []
    for _ in keys:
        cell = min((math.dist(cell, other) + random.random() * 1.5, other) for other in free)[1]
        free.remove(cell)
        column, row = (index + random.uniform(0.35, 0.65) for index in cell)
        centres.append((left + column * step_x, top + row * step_y))
    ink = random.choice([BLACK, BLACK, (0.2, 0.45, 0.7), (0.35, 0.3, 0.25)])
    is_cave = random.random() < 0.4
    _draw_ground(canvas, random, box, ink)
    routes = [
        [start, end] if is_cave else [start, (start[0], end[1]), end]
        for index, end in enumerate(centres[1:], 1)
        for start in [centres[random.randint(max(0, index - 2), index - 1)]]
    ]
    for line_width, colour in ((6, ink), (4, WHITE)):
        for route in routes:
            canvas.line(route, line_width, colour)
    type_ = Type(random.choice(["sans", "serif"]), round(size * random.uniform(0.8, 1.4), 1), random.random() < 0.6)
    for key, (x, y) in zip(keys, centres, strict=True):
        corners = 14 if is_cave else random.choice([4, 4, 4, 8])
        reach_x, reach_y = step_x * random.uniform(0.3, 0.48), step_y * random.uniform(0.3, 0.48)
        outline = []
        for corner in range(corners):
            angle, wobble = (corner + 0.5) * math.tau / corners, random.uniform(0.7, 1) if is_cave else 1
            outline.append((x + math.cos(angle) * reach_x * wobble, y + math.sin(angle) * reach_y * wobble))
        canvas.line(outline, 1.2, ink, WHITE)
        if key:
            canvas.start_frame()
            canvas.text(x - text_width(key, type_) / 2, y + type_.size / 3, key, type_)
    # A compass point, and the marks of secret doors and traps.
    for mark in random.sample(["N", "S", "S", "T", "10’"], random.choice([0, 0, 1, 3]) * any(keys)):
        canvas.text(left + random.uniform(0.05, 0.9) * width, top + random.uniform(0.1, 0.95) * height, mark, type_)
    return centres


def _draw_ground(canvas: Canvas, random: Random, box: Box, ink: tuple[float, float, float]) -> None:
    left, top, width, height = box
    ground = random.choice(["none", "solid", "grid", "grid"])
    if ground == "solid":
        canvas.box(*box, ink)
    elif ground == "grid":
        for x in range(0, int(width), 10):
            canvas.line([(left + x, top), (left + x, top + height)], 0.2, (0.7, 0.75, 0.8))
        for y in range(0, int(height), 10):
            canvas.line([(left, top + y), (left + width, top + y)], 0.2, (0.7, 0.75, 0.8))
