"""The atlas's sprites at any size, cached in memory and on disk.

They are painted at a few zooms, and reduced from those to the size that is asked for.
"""

import hashlib
import math
import os
import secrets
import shutil
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

import numpy as np
import PIL
from cachetools import LRUCache, cached
from PIL import Image

from tilewright.drawing.atlas.art.catalog import IGNORED, OWN_MARK, SpriteSheet
from tilewright.drawing.atlas.art.context import BREADTH, LENGTH, PITCH, ArtContext
from tilewright.drawing.canvas import Box, Sprite, crop, image_of, sprite_of
from tilewright.drawing.shape import CellShape
from tilewright.files.compression import zlib
from tilewright.grid import Geometry, Grid
from tilewright.grid.hex_sides import EVERY_SIDE

FOLDER_VARIABLE = "TILEWRIGHT_CACHE"
PREFIX = "sprites-"
# The code that a painted sprite depends on.
ART_SOURCES = (
    "drawing/atlas/art/*.py",
    "drawing/atlas/cache.py",
    "drawing/canvas.py",
    "drawing/pen.py",
    "drawing/procedural.py",
    "drawing/shape.py",
    "drawing/user_art.py",
    "grid/geometry.py",
    "rng.py",
    "scene/palette.py",
    "_kernels/blend.h",
    "_kernels/noise.pyx",
    "_kernels/pixels.pyx",
)
# Left, top, width and height. It is compressed with the pixels, under the same checksum.
HEADER = struct.Struct("<4i")
INFLATE_ERROR = cast(type[Exception], zlib.error)  # its stub gives it the wrong type
# The sprites of other versions are removed once no run has used them for this long.
STALE_SECONDS = 30 * 24 * 3600
OWN_LOOKS_KEPT = 64

ZOOMS = (1, 2, 4, 8)
# Sheets at a greater zoom would fill the disk. Props are few, and are cached at any zoom.
LARGEST_ON_DISK = 2
MAX_BYTES_IN_MEMORY = 128 * 2**20
SIZES_REMEMBERED = 16


class DiskCache:
    """Painted sprites, kept between runs. One that is missing or damaged is painted again.

    Each is one file, renamed into place, so processes share the cache without locks.

    This is not the package diskcache, which is no faster here and writes to its database on
    opening it. A warm cache that is read-only would then go unused, and a world would take five
    times as long. One damaged byte could also cost it every sprite, where here it costs one.
    """

    def __init__(self, name: str) -> None:
        self._folder = _cache_folder() / f"{PREFIX}{_art_digest()}" / name
        self._is_writable = True
        with suppress(OSError):
            os.utime(self._folder.parent)

    def load_or_paint(self, name: str, paint: Callable[[], Sprite]) -> Sprite:
        look, is_own, rest = name.rpartition(OWN_MARK)
        path = self._folder / "own" / look / rest if is_own else self._folder / name
        try:
            return _unpack(path.read_bytes())
        except (OSError, ValueError, struct.error, INFLATE_ERROR):
            sprite = paint()
        if self._is_writable:
            try:
                self._store(path, _pack(sprite))
            except OSError:
                self._is_writable = False
        return sprite

    def _store(self, path: Path, packed: bytes) -> None:
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
            _remove_stale(self._folder.parent.parent)
            _remove_oldest_looks(self._folder / "own")
        draft = path.with_name(f"{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(packed)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("tilewright"))


@cache
def _art_digest() -> str:
    """Changes with the code that paints, so that a changed painter never meets its old sprites."""
    package = Path(__file__).parents[2]
    versions = f"{sys.modules['tilewright'].__version__} {PIL.__version__}"
    digest = hashlib.blake2b(versions.encode(), digest_size=8)
    with suppress(OSError):  # a bundled program has no sources, so the versions must do
        for source in (path for pattern in ART_SOURCES for path in sorted(package.glob(pattern))):
            digest.update(source.read_bytes())
    return digest.hexdigest()


def _remove_stale(home: Path) -> None:
    for folder in home.glob(PREFIX + "[0-9a-f]" * len(_art_digest())):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder)


def _remove_oldest_looks(home: Path) -> None:
    """There is no end to the colors that users may try."""
    with suppress(OSError):
        for folder in sorted(home.iterdir(), key=os.path.getmtime)[:-OWN_LOOKS_KEPT]:
            shutil.rmtree(folder)


def _pack(sprite: Sprite) -> bytes:
    height, width, _ = sprite.pixels.shape
    header = HEADER.pack(sprite.left, sprite.top, width, height)
    return zlib.compress(header + sprite.pixels.tobytes())


def _unpack(packed: bytes) -> Sprite:
    contents = zlib.decompress(packed)
    left, top, width, height = HEADER.unpack_from(contents)
    pixels = np.frombuffer(contents, np.uint8, offset=HEADER.size)
    return Sprite(pixels.reshape(height, width, 4), left, top)


def geometry_at(grid: Grid, scale: float) -> Geometry:
    breadth, length = 2 * max(1, round(BREADTH * scale / 2)), max(2, round(LENGTH * scale))
    size = (breadth, length) if grid._layout_table.staggers_rows else (length, breadth)
    return Geometry(grid, *size)


def lone_hex(is_pointy: bool) -> Grid:
    """A grid of one hex, whose corner is pixel (0, 0)."""
    return Grid(1, 1, "odd-r" if is_pointy else "odd-q")


def _disk_cache(is_pointy: bool, zoom: int) -> DiskCache:
    return DiskCache(f"{'pointy' if is_pointy else 'flat'}-{zoom}")


@cache
def art_context(is_pointy: bool, zoom: int) -> ArtContext:
    return ArtContext(is_pointy, zoom, _disk_cache(is_pointy, zoom).load_or_paint)


class SpriteCache:
    """Sprites for hexes of one size, to be blitted at a hex's corner.

    Each is reduced from a master, which is painted at the smallest zoom that is large enough.
    """

    def __init__(self, is_pointy: bool, width: int, height: int, pitch: int) -> None:
        self._size = (width, height)
        zoom = next((zoom for zoom in ZOOMS if zoom * LENGTH >= max(self._size)), ZOOMS[-1])
        self.context = art_context(is_pointy, zoom)
        self.shape = CellShape(Geometry(lone_hex(is_pointy), width, height, pitch))
        self._disk = _disk_cache(is_pointy, zoom)
        self._key = (is_pointy, width, height, pitch)

    @staticmethod
    def of(geometry: Geometry) -> "SpriteCache":
        is_pointy = geometry.grid._layout_table.staggers_rows
        return _shared_cache(is_pointy, geometry.width, geometry.height, geometry.pitch)

    def sprite(self, sheet: SpriteSheet, mask: int, variant: int) -> Sprite:
        return self._sprite(sheet, EVERY_SIDE if sheet.mask_meaning == IGNORED else mask, variant)

    def paint(self, sheet: SpriteSheet, mask: int, variant: int) -> Sprite:
        """The same sprite, painted afresh and not cached."""
        return self._scale(sheet, sheet.paint(self.context, mask, variant))

    # Hexes of every size share one budget of memory.
    @cached(
        LRUCache(MAX_BYTES_IN_MEMORY, getsizeof=lambda sprite: sprite.pixels.nbytes),
        key=lambda self, sheet, mask, variant: (self._key, sheet.name, mask, variant),
        lock=threading.Lock(),
    )
    def _sprite(self, sheet: SpriteSheet, mask: int, variant: int) -> Sprite:
        context, name = self.context, f"{sheet.name}-{mask}-{variant}"
        if context.zoom > LARGEST_ON_DISK:
            return self.paint(sheet, mask, variant)
        pitch = self.shape.geometry.pitch
        if sheet.is_ground and (self._size, pitch) == (self._master_size, PITCH * context.zoom):
            # Clipping takes as long as reading, so at the usual sizes its result is cached.
            return self._disk.load_or_paint(f"{name}-cut", lambda: self.paint(sheet, mask, variant))
        master = self._disk.load_or_paint(name, lambda: sheet.paint(context, mask, variant))
        return self._scale(sheet, master)

    def _scale(self, sheet: SpriteSheet, master: Sprite) -> Sprite:
        return self.scale_ground(master) if sheet.is_ground else self._scale_prop(master)

    @property
    def _master_size(self) -> tuple[int, int]:
        return self.context.width * self.context.zoom, self.context.height * self.context.zoom

    def scale_ground(self, master: Sprite) -> Sprite:
        """Reduce first and clip after, so that each pixel belongs to one hex and no seam shows."""
        box = crop(master, Box(0, 0, *self._master_size))
        if self._size != self._master_size:
            box = np.asarray(Image.fromarray(box).resize(self._size, Image.Resampling.HAMMING))
        return self.shape.clip(box)

    def _scale_prop(self, master: Sprite) -> Sprite:
        if self._size == self._master_size:
            return master
        across, down = np.divide(self._size, self._master_size).tolist()
        height, width, _ = master.pixels.shape
        left, top = math.floor(master.left * across) - 1, math.floor(master.top * down) - 1
        right = math.ceil((master.left + width) * across) + 1
        bottom = math.ceil((master.top + height) * down) + 1
        # The same box in the master's pixels, inside a clear margin.
        margin = math.ceil(3 / min(across, down))
        padded = Image.new("RGBA", (width + 2 * margin, height + 2 * margin))
        padded.paste(image_of(master), (margin, margin))
        x, y = margin - master.left, margin - master.top
        source = (left / across + x, top / down + y, right / across + x, bottom / down + y)
        reduced = padded.resize((right - left, bottom - top), Image.Resampling.HAMMING, source)
        return sprite_of(reduced, left, top)


_shared_cache = lru_cache(maxsize=SIZES_REMEMBERED)(SpriteCache)
