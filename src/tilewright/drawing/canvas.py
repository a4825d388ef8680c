"""Boxes of pixels, sprites, and the canvas that sprites are blitted (alpha blended) onto."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from tilewright._kernels.pixels import Sprite, blit, blit_alpha
from tilewright.scene.palette import Color

# `Sprite` is compiled, and the rest of the package takes it from here.
__all__ = ["Box", "Canvas", "Sprite", "crop", "fade", "image_of", "resize", "sprite_of"]

Pixels = NDArray[np.uint8]
Coordinates = NDArray[np.int64]
OPAQUE = 255
EMPTY_SPRITE = Sprite(np.zeros((1, 1, 4), np.uint8), 0, 0)


class Box(NamedTuple):
    """The pixels from `left` and `top`, up to but not including the other two."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Box") -> "Box":
        """The part that `other` covers too. It may be empty."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, max(left, right), max(top, bottom))

    def joined(self, other: "Box") -> "Box":
        """The smallest box that covers both."""
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def touches(self, other: "Box") -> bool:
        """Whether they share a pixel."""
        is_beside = max(self.left, other.left) >= min(self.right, other.right)
        return not is_beside and max(self.top, other.top) < min(self.bottom, other.bottom)

    def holds(self, xs: NDArray[Any], ys: NDArray[Any]) -> NDArray[np.bool_]:
        return (xs >= self.left) & (xs < self.right) & (ys >= self.top) & (ys < self.bottom)

    def blocks(self, side: int) -> list["Box"]:
        return [
            Box(left, top, left + side, top + side).within(self)
            for top in range(self.top, self.bottom, side)
            for left in range(self.left, self.right, side)
        ]

    def strips(self, pixels: int) -> list["Box"]:
        """Cut into runs of whole rows, each of about this many pixels."""
        height = max(1, pixels // self.width)
        return [
            self._replace(top=top, bottom=min(top + height, self.bottom))
            for top in range(self.top, self.bottom, height)
        ]


class Feature(NamedTuple):
    """Something that is drawn within a box. Equal features give the same pixels."""

    box: Box
    what: Hashable


def sprite_box(sprite: Sprite, x: int, y: int) -> Box:
    """The pixels that it covers when it is blitted at a point."""
    height, width, _ = sprite.pixels.shape
    return Box(0, 0, width, height).moved(int(x) + sprite.left, int(y) + sprite.top)


def sprite_of(image: Image.Image, left: int = 0, top: int = 0) -> Sprite:
    """An image, cropped to what shows, with its top left this far from where it is blitted."""
    rgba = image if image.mode == "RGBA" else image.convert("RGBA")
    shown = rgba.getbbox()
    if shown is None:
        return EMPTY_SPRITE
    return Sprite(np.asarray(rgba.crop(shown)), left + shown[0], top + shown[1])


def image_of(sprite: Sprite) -> Image.Image:
    return Image.fromarray(sprite.pixels)


def resize(sprite: Sprite, factor: float) -> Sprite:
    image = image_of(sprite)
    width, height = (max(1, round(side * factor)) for side in image.size)
    left, top = round(sprite.left * factor), round(sprite.top * factor)
    return sprite_of(image.resize((width, height), Image.Resampling.LANCZOS), left, top)


def crop(sprite: Sprite, box: Box) -> Pixels:
    """A sprite's pixels over a box: cut off beyond it, and clear where the sprite is not."""
    height, width, _ = sprite.pixels.shape
    shared = box.within(Box(0, 0, width, height).moved(sprite.left, sprite.top))
    pixels = np.zeros((box.height, box.width, 4), np.uint8)
    if not shared.is_empty:
        source = sprite.pixels[shared.moved(-sprite.left, -sprite.top).slices]
        pixels[shared.moved(-box.left, -box.top).slices] = source
    return pixels


def fade(sprite: Sprite, opacity: float) -> Sprite:
    pixels = sprite.pixels.copy()
    pixels[..., 3] = np.rint(pixels[..., 3] * opacity)
    return Sprite(pixels, sprite.left, sprite.top)


@dataclass
class Canvas:
    """Premultiplied RGBA pixels for one box. What falls outside the box is cut off.

    Sprites land on whole pixels and blend in integers, so a pixel comes out the same on every
    canvas that holds it.
    """

    box: Box
    pixels: Pixels

    @classmethod
    def blank(cls, box: Box) -> "Canvas":
        return cls(box, np.zeros((box.height, box.width, 4), np.uint8))

    @classmethod
    def filled(cls, box: Box, color: Color) -> "Canvas":
        canvas = cls(box, np.empty((box.height, box.width, 4), np.uint8))
        canvas.fill(color)
        return canvas

    def part(self, box: Box) -> "Canvas":
        """The pixels that lie in `box`, shared with this canvas."""
        shared = self.box.within(box)
        return Canvas(shared, self.pixels[shared.moved(-self.box.left, -self.box.top).slices])

    def fill(self, color: Color) -> None:
        self.pixels.view(np.uint32)[:] = np.array([*color, OPAQUE], np.uint8).view(np.uint32)

    def blit(self, sprite: Sprite, xs: ArrayLike, ys: ArrayLike) -> None:
        """Draw one sprite at a point, or at each of many."""
        self.blit_each((sprite,), np.zeros(np.size(xs), np.int64), xs, ys)

    def blit_each(
        self, sprites: Sequence[Sprite], which: ArrayLike, xs: ArrayLike, ys: ArrayLike
    ) -> None:
        """Draw the sprite of each index in `which` at its point, in order."""
        if not self.box.is_empty:
            picks, lefts, tops = (np.ravel(values).astype(np.int64) for values in (which, xs, ys))
            blit(self.pixels, tuple(sprites), picks, lefts - self.box.left, tops - self.box.top)

    def blit_by_key(
        self, sprite_for: Callable[[Any], Sprite], keys: ArrayLike, xs: ArrayLike, ys: ArrayLike
    ) -> None:
        """Draw the sprite of each key at its point, asking for each sprite once."""
        distinct, which = np.unique(keys, return_inverse=True)
        self.blit_each([sprite_for(key) for key in distinct.tolist()], which, xs, ys)

    def overlay(self, pixels: Pixels) -> None:
        """Blend RGBA pixels of the canvas's own size over it."""
        self.blit(Sprite(pixels, 0, 0), self.box.left, self.box.top)

    def tint(self, color: Color, opacity: Pixels) -> None:
        """Blend a color over every pixel, with an opacity for each."""
        if not self.box.is_empty:
            film = Canvas.filled(self.box, color).pixels
            film[..., 3] = opacity
            self.overlay(film)

    def fill_union(
        self, color: Color, shapes: Sequence[tuple[Sprite, Coordinates, Coordinates]]
    ) -> None:
        """Color wherever these sprites show. Blitted singly, their soft edges would add up."""
        if not shapes:
            return
        opacity = self.coverage(shapes)
        rows, cols = (np.flatnonzero(opacity.any(axis=axis)) for axis in (1, 0))
        if len(rows):
            shown = Box(int(cols[0]), int(rows[0]), int(cols[-1]) + 1, int(rows[-1]) + 1)
            self.part(shown.moved(self.box.left, self.box.top)).tint(color, opacity[shown.slices])

    def coverage(self, shapes: Sequence[tuple[Sprite, Coordinates, Coordinates]]) -> Pixels:
        """The opacity that the union of these sprites has at each pixel."""
        opacity = np.zeros((self.box.height, self.box.width), np.uint8)
        for sprite, xs, ys in shapes:
            blit_alpha(opacity, sprite, xs - self.box.left, ys - self.box.top)
        return opacity

    @property
    def words(self) -> NDArray[np.uint32]:
        """The same memory, with one number to a pixel."""
        return self.pixels.view(np.uint32)[..., 0]

    def desaturate(self) -> None:
        """Turn an opaque canvas gray."""
        self.words[:] = np.asarray(Image.fromarray(self.pixels).convert("L")) * np.uint32(
            0x01010101
        )
        self.pixels[..., 3] = OPAQUE

    def sprite(self) -> Sprite:
        return sprite_of(self.image(), self.box.left, self.box.top)

    def image(self) -> Image.Image:
        """The pixels, in Pillow's mode for premultiplied alpha."""
        size = (self.box.width, self.box.height)
        return Image.frombytes("RGBa", size, np.ascontiguousarray(self.pixels).data)
