"""Our own mazes, drawn as other programs draw theirs, and then scaled, blurred and compressed."""

import io
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import tilewright as tw

# A maze is drawn this many times too large, and shrunk, which gives it soft edges.
OVERSIZE = 3
GREEN, RED = (30, 170, 60), (225, 35, 35)
FONT = Path(tw.__file__).parent / "drawing/fonts/DejaVuSans.ttf"
BOLD_FONT = FONT.with_name("DejaVuSans-Bold.ttf")
# Paper and ink.
SCHEMES = [
    ((255, 255, 255), (0, 0, 0)),
    ((255, 255, 255), (0, 0, 0)),
    ((250, 246, 232), (45, 40, 70)),
    ((255, 255, 255), (31, 73, 125)),
    ((232, 232, 232), (60, 60, 60)),
    ((255, 255, 255), (90, 160, 220)),
    ((20, 22, 28), (235, 235, 235)),
]


class Pictured(NamedTuple):
    """`is_wall` has a cell for each post and each line, also of a maze that is drawn in lines."""

    image: Image.Image
    is_wall: np.ndarray
    has_lines: bool
    start: tuple
    goal: tuple


def maze(seed, rooms_down, rooms_across, braid=0):
    """With a gate in the top wall and another in the bottom one."""
    board = tw.generate(
        "maze", seed=seed, rows=2 * rooms_down + 1, cols=2 * rooms_across + 1, braid=braid
    )
    is_wall, dice = board.masks("wall") != 0, random.Random(seed)
    gates = [(row, 2 * dice.randrange(rooms_across) + 1) for row in (0, 2 * rooms_down)]
    for gate in gates:
        is_wall[gate] = False
    return is_wall, gates


def draw(
    is_wall,
    ends,
    *,
    pitch=(16, 16),
    line=None,
    margin=(20, 20, 20, 20),
    scheme=SCHEMES[0],
    grid=None,
    marks=None,
    caption=None,
    frame=None,
    outline=None,
):
    """In blocks, or with a `line` of that many pixels. `marks` are "dots", "cells" or "arrows".

    A thin `frame` lies that many pixels around the maze. Lines with an `outline` are hollow.
    """
    (paper, ink), (down, across), (left, top, right, bottom) = scheme, pitch, margin
    rows, cols = (count // 2 if line else count for count in is_wall.shape)
    if line:
        ends = [(min(row // 2, rows - 1), min(col // 2, cols - 1)) for row, col in ends]
        left, top, right, bottom = (side + line / 2 for side in margin)
    size = round(left + cols * across + right), round(top + rows * down + bottom)
    image = Image.new("RGB", [OVERSIZE * side for side in size], paper)
    pen = ImageDraw.Draw(image)

    def at(row, col):
        return OVERSIZE * (left + col * across), OVERSIZE * (top + row * down)

    def box(first, last, color, width=0, shape=pen.rectangle):
        (x0, y0), (x1, y1), half = at(*first), at(*last), OVERSIZE * width / 2
        x0, y0, x1, y1 = map(round, (x0 - half, y0 - half, x1 + half, y1 + half))
        shape((x0, y0, max(x0, x1 - 1), max(y0, y1 - 1)), color)

    for row, col in [] if line else np.argwhere(is_wall).tolist():
        box((row, col), (row + 1, col + 1), ink)
    for (row, col), color in zip(ends, (GREEN, RED), strict=True):
        if marks == "cells":
            box((row, col), (row + 1, col + 1), color)
        elif marks == "dots":
            box((row + 0.2, col + 0.2), (row + 0.8, col + 0.8), color, shape=pen.ellipse)
        elif marks == "arrows":
            tip, x = (-0.1 if row == 0 else rows + 1.5), col + 0.5
            pen.polygon([at(tip, x), at(tip - 0.7, x - 0.4), at(tip - 0.7, x + 0.4)], RED)
            box((tip - 1.4, x - 0.12), (tip - 0.7, x + 0.12), RED)
    if grid:
        for row in range(rows + 1):
            box((row, 0), (row, cols), grid, 1)
        for col in range(cols + 1):
            box((0, col), (rows, col), grid, 1)
    for color, width in [(ink, line)] + ([(paper, line - 2 * outline)] if outline else []):
        for row, col in np.argwhere(is_wall).tolist() if line else []:
            box((row // 2, col // 2), (-(-row // 2), -(-col // 2)), color, width)
    if frame:
        reach = OVERSIZE * (frame + (line or 0) / 2)
        corners = np.ravel([np.subtract(at(0, 0), reach), np.add(at(rows, cols), reach)])
        black_or_white = "black" if sum(paper) > sum(ink) else "white"
        pen.rectangle(corners.round().tolist(), outline=black_or_white, width=OVERSIZE)
    if caption:
        pen.text((OVERSIZE * left, OVERSIZE * 4), caption, ink, font_size=OVERSIZE * 14)
    return Pictured(image.reduce(OVERSIZE), is_wall, bool(line), *ends)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def enlarged(is_wall, factor, resampling=Image.Resampling.NEAREST):
    size = [round(side * factor) for side in is_wall.shape[::-1]]
    return Image.fromarray(~is_wall).convert("L").resize(size, resampling)


def spoil(image, *, scale=1, blur=0, turn=0, noise=0, shade=0, quality=None, seed=0):
    """The bytes of a JPEG of that `quality`, or else of a PNG."""
    dice = random.Random(seed)
    if turn:
        image = image.rotate(turn, Image.Resampling.BICUBIC, True, fillcolor=image.getpixel((0, 0)))
    if scale != 1:
        kind = dice.choice([Image.Resampling.BILINEAR, Image.Resampling.LANCZOS])
        image = image.resize([round(side * scale) for side in image.size], kind)
    if blur:
        image = image.filter(ImageFilter.GaussianBlur(blur))
    if noise or shade:
        light = 1 - shade * np.linspace(0, 1, image.width)[:, None]
        grain = np.random.default_rng(seed).normal(0, noise, (image.height, image.width, 1))
        image = Image.fromarray(np.clip(np.asarray(image) * light + grain, 0, 255).astype(np.uint8))
    file = io.BytesIO()
    image.save(file, **({"format": "JPEG", "quality": quality} if quality else {"format": "PNG"}))
    return file.getvalue()


def at_random(seed, most_rooms=14):
    """A maze in one of many looks, the bytes of its file, and the choices that were made."""
    dice = random.Random(seed)
    has_lines, is_scan = dice.random() < 0.5, dice.random() < 0.25
    rooms = dice.randint(3, most_rooms), dice.randint(3, most_rooms)
    is_wall, gates = maze(seed, *rooms, dice.choice([0, 0, 0.5]))
    pitch = dice.uniform(14, 36) if has_lines else dice.uniform(8, 26)
    marks = dice.choice([None, "dots", "cells", "arrows"])
    room = 2 * pitch if marks == "arrows" else 0
    is_tight = not (room or is_scan) and dice.random() < 0.25
    caption = "Maze 12: find the way out" if not is_tight and dice.random() < 0.3 else None
    margin = [0 if is_tight else room + dice.uniform(4, 60) for _ in range(4)]
    margin[1] += 24 if caption else 0
    scheme = dice.choice(SCHEMES)
    ruled = tuple(round(0.8 * a + 0.2 * b) for a, b in zip(*scheme, strict=True))
    look = {
        "pitch": (pitch, pitch * dice.choice([1, 1, 1, dice.uniform(0.8, 1.6)])),
        "line": dice.choice([1, 2, 2, 3, 0.25 * pitch]) if has_lines else None,
        "margin": margin,
        "scheme": scheme,
        "grid": ruled if dice.random() < 0.35 else None,
        "marks": marks,
        "caption": caption,
    }
    harm = {
        "scale": dice.choice([1, dice.uniform(0.7, 2)]),
        "blur": dice.choice([0, dice.uniform(0.3, 1.2)]),
        "quality": dice.choice([None, dice.randint(40, 95)]),
    }
    if is_scan:
        harm |= {
            "turn": dice.uniform(-3, 3),
            "noise": dice.uniform(0, 6),
            "shade": dice.uniform(0, 0.2),
        }
    if not is_tight and dice.random() < 0.25:
        look["frame"] = room + dice.uniform(6, 40)
        look["margin"] = [side + look["frame"] - room for side in margin]
    pictured = draw(is_wall, gates, **look)
    return pictured, spoil(pictured.image, seed=seed, **harm), look | harm


def walls_of(board, has_lines):
    """In the form of `Pictured.is_wall`, without the posts of a maze of lines."""
    if not has_lines:
        return board.masks("wall") != 0
    is_wall = np.zeros([2 * count + 1 for count in board.shape], bool)
    for side, (row, col) in {"N": (0, 1), "S": (2, 1), "W": (1, 0), "E": (1, 2)}.items():
        is_walled = board.masks("fence") & board.grid.mask(side) != 0
        is_wall[row::2, col::2][: board.shape[0], : board.shape[1]] |= is_walled
    is_wall[1::2, 1::2] = board.masks("wall") != 0
    return is_wall


def fault_of(board, pictured):
    """How a board differs from what was drawn, or "" if it does not."""
    found, drawn = walls_of(board, pictured.has_lines), pictured.is_wall.copy()
    if pictured.has_lines:
        drawn[::2, ::2] = False
    if found.shape != drawn.shape:
        return f"shape {found.shape}, not {drawn.shape}"
    if (found != drawn).any():
        return f"walls differ at {np.argwhere(found != drawn)[:5].tolist()}"
    if set(board.layers()) != {"fence" if pictured.has_lines else "wall"}:
        return f"terrains {list(board.layers())}"
    ends = {"start": (pictured.start,), "goal": (pictured.goal,)}
    return "" if dict(board.markers) == ends else f"ends {dict(board.markers)}, not {ends}"


def labeled(labels, colors, *, is_upward, out=0, size=20, ground=None, dots=(), line=2, font=FONT):
    """A maze whose start and goal have a text each, `out` cells beyond their gates.

    The font is not the one that the reader's templates are drawn in. A `ground` is "●" or "■".
    `dots` are the colors of dots in the start and in the goal.
    """
    pitch, (is_wall, gates) = 36, maze(3, 5, 6)
    margin = max(110, int(pitch * out) + 20)
    pictured = draw(is_wall, gates, pitch=(pitch, pitch), line=line, margin=(margin,) * 4)
    ends = [pictured.start, pictured.goal][:: -1 if is_upward else 1]
    pen = ImageDraw.Draw(pictured.image)
    for text, color, (row, col) in zip(labels, colors, ends, strict=True):
        middle = col + 0.5, row + 0.5 + (out if row else -out)
        x, y = margin + (line or 0) / 2 + pitch * np.array(middle)
        if ground:
            {"●": pen.ellipse, "■": pen.rectangle}[ground]((x - 15, y - 15, x + 15, y + 15), color)
        pen.text((x, y), text, "white" if ground else color, ImageFont.truetype(font, size), "mm")
    for color, (row, col) in zip(dots, ends, strict=False):
        x, y = margin + (line or 0) / 2 + pitch * np.array([col + 0.5, row + 0.5])
        pen.ellipse((x - 9, y - 9, x + 9, y + 9), color)
    return pictured._replace(start=ends[0], goal=ends[1])
