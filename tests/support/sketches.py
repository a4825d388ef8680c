"""Sketches of a world in several hands, from careful to childish, each with what it shows."""

import io
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

import tilewright as tw

SIZE = (1000, 700)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


class Land(NamedTuple):
    """What a sketch is meant to show, as polygons and lines in pixels."""

    coasts: list
    lake: list
    ridge: list
    forest: list
    desert: list
    river: list


class Sketch(NamedTuple):
    """A picture, and a mask for each thing that it shows."""

    image: Image.Image
    truth: dict


def blob(rng, x, y, width, height, roughness=0.07):
    turns = np.linspace(0, 2 * np.pi, 160)
    waves = [
        np.sin(n * turns + rng.uniform(0, 7)) * rng.uniform(0.3, 1) / n**0.6 for n in range(2, 9)
    ]
    radii = 1 + roughness * sum(waves)
    return list(
        zip(x + width * radii * np.cos(turns), y + height * radii * np.sin(turns), strict=True)
    )


def wiggle(rng, start, end, sway=10):
    along = np.linspace(0, 1, 60)
    offsets = sway * np.sin(along * rng.uniform(6, 11) + rng.uniform(0, 7))
    points = np.outer(1 - along, start) + np.outer(along, end)
    across = np.array([end[1] - start[1], start[0] - end[0]]) / np.hypot(*np.subtract(end, start))
    return [tuple(point) for point in points + np.outer(offsets, across)]


def invent_land(rng):
    main = blob(rng, 420, 350, 290, 225)
    return Land(
        coasts=[main, blob(rng, 855, 210, 55, 70), blob(rng, 840, 500, 22, 19)],
        lake=blob(rng, 570, 390, 36, 28),
        ridge=wiggle(rng, (290, 240), (550, 230 + rng.uniform(0, 40))),
        forest=blob(rng, 270, 390, 62, 52),
        desert=blob(rng, 520, 480, 50, 28),
        river=wiggle(rng, (410, 300), (390, main[42][1] + 25)),
    )


def mask_of(polygons=(), lines=(), width=1):
    image = Image.new("L", SIZE)
    draw = ImageDraw.Draw(image)
    for polygon in polygons:
        draw.polygon(polygon, fill=255)
    for line in lines:
        draw.line(line, fill=255, width=width, joint="curve")
    return image


def masks_of(land, ridge_width=44):
    ground = ImageChops.subtract(mask_of(land.coasts), mask_of([land.lake]))
    return {
        "land": ground,
        "mountains": mask_of(lines=[land.ridge], width=ridge_width),
        "forest": mask_of([land.forest]),
        "sand": ImageChops.darker(mask_of([land.desert]), ground),
        "river": ImageChops.darker(mask_of(lines=[land.river], width=6), ground),
    }


def only(truth, *names):
    return {name: truth[name] for name in names}


def noise(rng, grain):
    """From 0 to 1, with features about `grain` pixels wide."""
    coarse = rng.random((SIZE[1] // grain + 2, SIZE[0] // grain + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize(SIZE, Image.Resampling.BICUBIC))


def hatching(rng, mask, spacing, width):
    """Strokes to and fro over an area."""
    slant = rng.uniform(200, 600)
    xs = np.arange(-700, 1100, spacing)
    lines = [
        [(x + rng.normal(0, spacing / 7), 0), (x + slant + rng.normal(0, spacing / 7), 700)]
        for x in xs
    ]
    return ImageChops.darker(mask_of(lines=lines, width=width), mask)


def write(image, place, text, color, size=30):
    ImageDraw.Draw(image).text(place, text, fill=color, font=ImageFont.load_default(size))


def draw_compass(image, x, y, color):
    draw = ImageDraw.Draw(image)
    draw.ellipse((x - 28, y - 28, x + 28, y + 28), outline=color, width=2)
    draw.line((x - 42, y, x + 42, y), fill=color, width=2)
    draw.line((x, y - 42, x, y + 42), fill=color, width=2)
    write(image, (x - 8, y - 68), "N", color, 22)


def photograph(rng, image, table=None, light=(0.93, 0.87, 0.74), shadow=0.25):
    """In a lamp's uneven light, with noise, JPEG, and a shadow that may differ by channel."""
    if table:
        corners = np.array([(35, 25), (965, 25), (965, 675), (35, 675)]) + rng.uniform(
            -18, 18, (4, 2)
        )
        wood = np.array(table) * (0.85 + 0.25 * noise(rng, 14))[..., None]
        sheet = mask_of([[tuple(corner) for corner in corners]])
        image = Image.composite(image, Image.fromarray(wood.clip(0, 255).astype(np.uint8)), sheet)
    ys, xs = np.indices(SIZE[::-1], np.float32) / 1000
    lamp = 1 - 0.3 * ((xs - rng.random()) ** 2 + (ys - 0.7 * rng.random()) ** 2)
    hand = mask_of([blob(rng, rng.uniform(100, 900), 720, 150, 260)]).filter(
        ImageFilter.BoxBlur(22)
    )
    shade = 1 - np.float32(shadow) * np.asarray(hand, np.float32)[..., None] / 255
    lit = lamp[..., None] * shade * np.float32(light)
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.7))) * lit
    pixels += 4 * rng.standard_normal(pixels.shape, np.float32)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=75)
    return Image.open(file).convert("RGB")


def careful(rng):
    """Flat colors within black coasts, with a river, names, a compass and a frame."""
    land = invent_land(rng)
    truth, image = masks_of(land, 26), Image.new("RGB", SIZE, (120, 175, 220))
    colors = [(150, 200, 110), (135, 130, 125), (45, 110, 55), (235, 215, 150), (60, 120, 200)]
    for mask, color in zip(truth.values(), colors, strict=True):
        image.paste(color, mask=mask)
    image.paste(BLACK, mask=mask_of(lines=[*land.coasts, land.lake], width=3))
    ImageDraw.Draw(image).rectangle((12, 12, 987, 687), outline=BLACK, width=4)
    write(image, (60, 35), "The Good Old Ocean", BLACK)
    write(image, (430, 305), "Eldoria", BLACK, 24)
    draw_compass(image, 920, 620, BLACK)
    return Sketch(image, truth)


def scribble(rng):
    """A child's, with the brush and the default colors of Paint."""
    truth, image = masks_of(invent_land(rng)), Image.new("RGB", SIZE, WHITE)
    image.paste((0, 162, 232), mask=hatching(rng, ImageChops.invert(truth["land"]), 24, 13))
    image.paste((34, 177, 76), mask=hatching(rng, truth["land"], 19, 13))
    image.paste((185, 122, 87), mask=truth["mountains"])
    image.paste((255, 242, 0), mask=truth["sand"])
    return Sketch(image, only(truth, "land", "mountains", "sand"))


def soft_brush(rng):
    """Colors that run into each other."""
    truth, image = masks_of(invent_land(rng)), Image.new("RGB", SIZE, (40, 90, 160))
    colors = {"land": (125, 175, 85), "mountains": (125, 100, 80), "forest": (35, 90, 50)}
    for name, color in (colors | {"sand": (225, 200, 125)}).items():
        image.paste(color, mask=truth[name].filter(ImageFilter.GaussianBlur(9)))
    pixels = np.asarray(image) * (0.94 + 0.12 * noise(rng, 50))[..., None]
    return Sketch(Image.fromarray(pixels.astype(np.uint8)), only(truth, *colors, "sand"))


def crayon(rng, pressure=1, spacing=9, width=6, reach=1, rock=(125, 80, 45), forest=None, **camera):
    """Streaky crayon on paper, photographed on a table.

    `reach` scales the colored sea, and `forest` is a blob that replaces the usual one.
    """
    truth, image = masks_of(invent_land(rng)), Image.new("RGB", SIZE, WHITE)
    if forest:
        truth["forest"] = ImageChops.darker(mask_of([blob(rng, *forest)]), truth["land"])
    sea = ImageChops.darker(
        ImageChops.invert(truth["land"]), mask_of([blob(rng, 500, 350, 560 * reach, 380 * reach)])
    )
    plain = truth["land"]
    for name in ("mountains", "forest", "sand"):
        plain = ImageChops.subtract(plain, truth[name])
    for mask, color in (
        (sea, (60, 125, 215)),
        (plain, (115, 195, 80)),
        (truth["mountains"], rock),
        (truth["forest"], (25, 100, 50)),
        (truth["sand"], (245, 215, 60)),
    ):
        wax = np.asarray(hatching(rng, mask, spacing, width)) * pressure
        wax = wax * (0.45 + 0.75 * noise(rng, 2)).clip(0, 1)
        image.paste(color, mask=Image.fromarray(wax.astype(np.uint8)))
    image.paste((40, 95, 200), mask=truth["river"])
    return Sketch(photograph(rng, image, **{"table": (120, 80, 45)} | camera), truth)


def pencil(rng, **options):
    """Colored pencil in a light hand, through which the paper's grain shows."""
    return crayon(rng, **{"pressure": 0.5, "spacing": 4, "width": 4, "table": None} | options)


def outline(rng, color=(25, 25, 30), width=3, gap=0, paper=WHITE):
    """Pen on white, with carets, names, waves and a compass. The coast lacks `gap` points."""
    land = invent_land(rng)
    truth, image = masks_of(land, 30), Image.new("RGB", SIZE, paper)
    lines = [land.coasts[0][gap:], *land.coasts[1:], land.lake]
    for x, y in land.ridge[::8]:
        half, tall = rng.uniform(10, 14), rng.uniform(9, 14)
        lines.append(
            [(x - half, y + tall), (x + rng.uniform(-3, 3), y - tall), (x + half, y + tall)]
        )
    lines += [wiggle(rng, (x, y), (x + 45, y), 3) for x, y in ((70, 590), (720, 90), (670, 620))]
    image.paste(color, mask=mask_of(lines=lines, width=width))
    write(image, (70, 50), "Good Old Ocean", color, 36)
    write(image, (260, 370), "Abode of Dogs", color)
    draw_compass(image, 900, 615, color)
    return Sketch(image, only(truth, "land", "mountains"))


def napkin(rng, **pen):
    """Blue ballpoint, with a hairline gap, photographed on an embossed napkin."""
    image, truth = outline(rng, **{"color": (35, 45, 140), "gap": 1} | pen)
    pixels = np.asarray(image) * (0.94 + 0.06 * noise(rng, 4).clip(0, 1))[..., None]
    return Sketch(photograph(rng, Image.fromarray(pixels.astype(np.uint8))), truth)


STYLES = (careful, scribble, soft_brush, crayon, pencil, napkin)


@cache
def sketch(style, seed=1, **options):
    return style(np.random.default_rng(seed), **options)


@cache
def _owners(grid):
    """Each pixel's hex, by the geometry that maps are drawn in, and one more hex for the margin."""
    geometry = tw.Geometry(grid, 8, 8)
    rows, cols = geometry._cells_at(*np.indices(geometry.size[::-1])[::-1])
    is_on_map = (rows >= 0) & (rows < grid.rows) & (cols >= 0) & (cols < grid.cols)
    return np.where(is_on_map, rows * grid.cols + cols, grid.rows * grid.cols)


def coverage(mask, grid):
    """The share of each hex that a mask covers."""
    owners = _owners(grid)
    plane = np.asarray(mask.resize(owners.shape[::-1], Image.Resampling.BOX)) / 255
    shares = np.bincount(owners.ravel(), plane.ravel()) / np.bincount(owners.ravel())
    return shares[:-1].reshape(grid.shape)


def near(flags, grid):
    return np.any(
        [flags, *(grid._neighbor_plane(flags, n, outside=False) for n in range(6))], axis=0
    )


def painted(board, name):
    return board.layers().get(name, np.zeros(board.grid.shape)) != 0


def misplaced(board, truth):
    """For each thing, how many hexes are more than one hex from where they should be."""
    grid, counts = board.grid, {}
    nothing = Image.new("L", SIZE)
    pairs = {"water": ImageChops.invert(truth["land"])} | dict(truth)
    for name in ("mountains", "forest", "sand", "river", "alpine", "ice"):
        pairs.setdefault(name, nothing)
    for name, mask in pairs.items():
        found = ~painted(board, "water") if name == "land" else painted(board, name)
        if mask is nothing:
            counts[name] = int(found.sum())
            continue
        shares = coverage(mask, grid)
        meant, touched = shares > (0.15 if name == "river" else 0.5), shares > 0.02
        counts[name] = int(
            (found & ~near(touched, grid)).sum() + (meant & ~near(found, grid)).sum()
        )
    return {name: count for name, count in counts.items() if count}
