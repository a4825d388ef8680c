"""The art of the user's own terrains: a color, our art recolored, or the user's picture."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Terrain
from tilewright.board.artwork import decode_picture
from tilewright.board.colors import LUMA, code_of
from tilewright.drawing.atlas.art import ground, lines, sides
from tilewright.drawing.atlas.art.catalog import (
    AREA,
    EDGES,
    IGNORED,
    LINKS,
    OWN_MARK,
    AreaArt,
    Art,
    Decoration,
    LineArt,
    SideArt,
    SideRiverArt,
    SpriteSheet,
    TextureSheets,
    named_sheet,
)
from tilewright.drawing.atlas.art.context import SPRITE_BOX, ArtContext, Placement
from tilewright.drawing.atlas.art.decorations import WELL_INSIDE, Plot, prop_sheet
from tilewright.drawing.atlas.art.ground import GroundTexture
from tilewright.drawing.canvas import Sprite, sprite_of
from tilewright.drawing.procedural import ColorRamp, SpriteRng, shade
from tilewright.drawing.user_art import fitted, is_opaque, sprite_from_sheet, stretched
from tilewright.grid.hex_sides import EVERY_SIDE
from tilewright.scene.palette import Color, rgb

# The share of the differences in hue within our art, as between a roof and a wall, that is kept.
KEPT_HUES = 0.45
# Two opposite sides, for a sample of a line.
STRAIGHT = 0b001001
# A picture that covers this much of its hex's bounding box is a whole tile, and lies flat.
TILE_COVER = 0.68
MARK_SHAPES = 6


def own_name(terrain: Terrain) -> str:
    """Sprites are cached by their sheet's name, so this changes with the terrain's look."""
    look = repr((terrain.name, terrain.kind, terrain.art, terrain.color, terrain.sheet is None))
    digest = hashlib.blake2b(look.encode() + (terrain._picture or b""), digest_size=5)
    return OWN_MARK.join((terrain.name, digest.hexdigest(), ""))


def own_art(terrain: Terrain, name: str, model: Art | None) -> Art:
    """`model` is the art of the terrain that it is like."""
    color = rgb(terrain.color)
    if terrain.kind == "area" and terrain._picture:
        assert model is None or isinstance(model, AreaArt)
        return _pictured_area(terrain, name, model)
    if terrain.sheet is not None:
        meaning = LINKS if terrain.kind == "line" else EDGES
        sheet = SpriteSheet(name, partial(_paint_from_sheet, terrain.sheet), meaning, 1)
        if isinstance(model, LineArt):  # it keeps a road's bridges
            return replace(model, sheet=sheet, ends=None)
        return LineArt(sheet=sheet) if terrain.kind == "line" else SideArt(sheet=sheet)
    if model is not None:
        return _recolored_art(model, terrain.art, name, color)
    if terrain.kind == "area":
        if terrain.tags:  # a corridor is built, and so has a rim
            return AreaArt(ground=(ground.plain_texture(name, color),))
        return AreaArt(ground=(_soft_texture(name, color),), decoration=_marks(name, color))
    return lines.plain_line(name, color) if terrain.kind == "line" else sides.fence(name, color)


def _soft_texture(name: str, color: Color) -> TextureSheets:
    edge, body, low, high = (code_of(shade(color, light)) for light in (0.88, 1, 0.95, 1.08))
    stops = (0.26, edge, 0), (0.45, edge, 0.6), (0.55, body), (0.85, low), (1, body), (1.2, high)
    wobble = (0.08, 0.06, 0.035)
    return GroundTexture(name, ColorRamp(*stops), wobble, 0.05, noise_name=body).sheets()


def _mark(context: ArtContext, shape: int, code: str) -> Sprite:
    """A swell of the ground, or some grains. They would suit nearly any terrain."""
    rng, pen, color = SpriteRng("mark", shape), context.pen(10), rgb(code)
    if shape % 2:
        along = np.linspace(-1, 1, 9)
        swell = np.stack([along * rng.uniform(4, 8), (along**2 - 1) * rng.uniform(1.5, 2.8)], 1)
        pen.line(swell + np.array([-0.4, 0.9]), 1.1, shade(color, 1.2))
        pen.line(swell, 0.7, shade(color, 0.66))
    else:
        for grain in rng.jitters(3.5, 3, 2):
            pen.oval(grain, 1.2, 0.9, shade(color, 0.7))
            pen.oval(grain - 0.4, 0.7, 0.5, shade(color, 1.2))
    return pen.sprite()


def _marks(name: str, color: Color) -> Decoration:
    def marks(plot: Plot) -> Iterator[Placement]:
        for x, y in plot.spots(gap=13, inset=3, depth=WELL_INSIDE)[: plot.rng.between(4, 8)]:
            yield Placement(x, y, plot.any_of(_mark, MARK_SHAPES, code_of(color)))

    return Decoration(prop_sheet(marks, variants=3)._replace(stem=name + "marks"), "on sand")


def _water_texture(name: str, color: Color) -> TextureSheets:
    """It lies on our water, whose shore it shares, so that the two run into each other."""
    body, deep = code_of(color), code_of(shade(color, 0.85))
    ramp = ColorRamp((0.51, body, 0), (0.6, body, 0.6), (0.8, body, 0.9), (1.1, deep))
    return GroundTexture(name, ramp, ground.SHORE_WOBBLE, 0.03, noise_name="water").sheets()


# Our art in another color


def _recolored_art(model: Art, model_name: str, name: str, color: Color) -> Art:
    sample, mask = (
        named_sheet(model_name, model),
        EVERY_SIDE if isinstance(model, AreaArt) else STRAIGHT,
    )

    @cache
    def source_color(context: ArtContext) -> NDArray[np.float64]:
        pixels = sample.paint(context, mask, 0).pixels.reshape(-1, 4)
        return np.average(pixels[:, :3], axis=0, weights=(pixels[:, 3] / 255) ** 4)

    def recolored(paint: Callable[..., Sprite]) -> Callable[..., Sprite]:
        return lambda context, *rest: recolor(paint(context, *rest), source_color(context), color)

    @cache
    def sheet(ours: SpriteSheet) -> SpriteSheet:
        meant = (ours.stem,) if ours.stands_for is None else ours.stands_for
        return ours._replace(
            stem=name if ours.stem == model_name else name + ours.stem,
            paint=recolored(ours.paint),
            stands_for=(name,) if model_name in meant else (),
            is_opaque=False,
        )

    if isinstance(model, SideRiverArt):
        bends, mouths, outlets = map(sheet, (model.bends, model.mouths, model.ends))
        return replace(model, sheet=sheet(model.sheet), bends=bends, mouths=mouths, ends=outlets)
    if isinstance(model, SideArt):
        return replace(model, sheet=sheet(model.sheet))
    if isinstance(model, LineArt):
        ends = model.ends and sheet(model.ends)
        return replace(model, sheet=sheet(model.sheet), ends=ends, model=model, recolored=sheet)
    if ground.WATER in model.ground:
        return replace(model, ground=(ground.WATER, _water_texture(name, color)))
    textures = (
        TextureSheets(sheet(inner), sheet(fringe), sheet(patch), recolored(classic), *rest)
        for inner, fringe, patch, classic, *rest in model.ground
    )
    props = model.decoration and model.decoration._replace(
        sheet=sheet(model.decoration.sheet),
        clearing=model.decoration.clearing and sheet(model.decoration.clearing),
        matches_soil=False,
    )
    return replace(model, ground=tuple(textures), decoration=props, wooded=None)


def recolor(sprite: Sprite, source: NDArray[np.float64], target: Color) -> Sprite:
    """Turn the `source` color into the `target`. Outlines stay dark, and snow white."""
    pixels, old, new = sprite.pixels.copy(), source / 255, np.divide(target, 255)
    colors = pixels[..., :3] / np.float32(255)
    was, wanted = np.clip([old @ LUMA, new @ LUMA], 0.02, 0.98)
    before = (colors @ LUMA)[..., None]
    after = np.interp(before, (0, was, 1), (0, wanted, 1))
    # A color can be strongest at the target's brightness, and not at all in black or in white.
    strength = np.minimum(after / wanted, (1 - after) / (1 - wanted))
    hues = new - new @ LUMA + KEPT_HUES * (colors - before - (old - old @ LUMA))
    pixels[..., :3] = np.clip(after + hues * strength, 0, 1) * 255 + 0.5
    return Sprite(pixels, sprite.left, sprite.top)


# The user's pictures


def _pictured_area(terrain: Terrain, name: str, model: AreaArt | None) -> AreaArt:
    """The picture replaces the model's decoration. A color that is given lies under it."""
    base = replace(model, decoration=None, wooded=None, classic_size=1) if model else AreaArt()
    is_wet = ground.WATER in base.ground
    base = replace(base, ground=(ground.WATER,) if is_wet and terrain.sheet is None else ())
    if terrain._own_color:
        texture = _water_texture if is_wet else _soft_texture
        base = replace(base, ground=(*base.ground, texture(name + "ground", rgb(terrain.color))))
    if terrain.sheet is not None:
        sheet = SpriteSheet(name, partial(_paint_from_sheet, terrain.sheet), AREA, 1)
        return replace(base, decoration=Decoration(sheet, "fields"))
    image = decode_picture(terrain.sprite)
    if is_opaque(image):
        return replace(base, ground=(*base.ground, _picture_texture(name, terrain.sprite)))
    is_tile = np.asarray(image.getchannel("A")).mean() / 255 > TILE_COVER
    sheet = SpriteSheet(name, partial(_paint_picture, terrain.sprite), IGNORED, 1)
    return replace(base, decoration=Decoration(sheet, "fields" if is_tile else "low"), clutter=2)


def _paint_from_sheet(png: bytes, context: ArtContext, mask: int, variant: int) -> Sprite:
    sprite = sprite_from_sheet(decode_picture(png), mask)
    # A little larger than the hex, as a gap between two would show the grass.
    width, height = ((side + 2) * context.zoom for side in (context.width, context.height))
    return sprite_of(stretched(sprite, width, height), -context.zoom, -context.zoom)


def _paint_picture(png: bytes, context: ArtContext, mask: int, variant: int) -> Sprite:
    """It is as wide as the hex. A taller one stands on the hex's bottom, and overhangs its top."""
    width, height = context.width * context.zoom, context.height * context.zoom
    image = fitted(decode_picture(png), width, height / 2 - SPRITE_BOX.top * context.zoom)
    top = min((height - image.height) // 2, height - image.height)
    return sprite_of(image, (width - image.width) // 2, top)


def _picture_texture(name: str, png: bytes) -> TextureSheets:
    """An opaque picture is ground, which fades into its neighbors as ours does."""
    shape = GroundTexture(name, ColorRamp((0.4, "#FFFFFF", 0), (0.6, "#FFFFFF")), noise_name="own")

    @cache
    def colors(context: ArtContext) -> NDArray[np.uint8]:
        """Each hex has the picture, and cross-fades to the next one's so that no seam shows."""
        width, height = context.width * context.zoom, context.height * context.zoom
        side = max(width, height)
        picture = np.asarray(stretched(decode_picture(png), side, side))[..., :3]
        xs, ys = ((np.arange(side) + 0.5 - side / 2) / context.zoom for side in (width, height))
        weights = context.weights(xs[None], ys[:, None]) ** 3
        blend = np.zeros((height, width, 3))
        for (x, y), weight in zip([*context.spokes.tolist(), (0, 0)], weights, strict=True):
            rows, cols = (
                np.floor(axis * context.zoom + len(picture) / 2).astype(int) % len(picture)
                for axis in (ys - y, xs - x)
            )
            blend += picture[rows[:, None], cols] * (weight / weights.sum(axis=0))[..., None]
        return blend.round().astype(np.uint8)

    def filled(paint: Callable[..., Sprite]) -> Callable[..., Sprite]:
        def fill(context: ArtContext, *rest: int) -> Sprite:
            outline = paint(context, *rest)
            pixels, (height, width, _) = outline.pixels.copy(), outline.pixels.shape
            pixels[..., :3] = colors(context)[outline.top :, outline.left :][:height, :width]
            return Sprite(pixels, outline.left, outline.top)

        return fill

    white = shape.sheets()
    sheets = white.inner, white.fringe, white.patch
    inner, fringe, patch = (each._replace(paint=filled(each.paint)) for each in sheets)
    return TextureSheets(inner, fringe, patch, filled(white.paint_classic))
