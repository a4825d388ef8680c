"""Painted sprites, kept on disk between runs.

The shelf is only ever a shortcut: a sprite that is missing, damaged or cannot be stored is
painted again. Each is one file, renamed into place, so runs can share the shelf without locks.
"""

import hashlib
import os
import secrets
import shutil
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
import PIL

from tilewright.drawing.canvas import Sprite
from tilewright.files.compression import zlib

FOLDER_VARIABLE = "TILEWRIGHT_CACHE"
PREFIX = "sprites-"
ART_SOURCES = (
    *("drawing/atlas/art/*.py", "drawing/atlas/shelf.py", "drawing/atlas/store.py"),
    *(
        "drawing/canvas.py",
        "drawing/rng.py",
        "drawing/ramps.py",
        "drawing/palette.py",
        "drawing/pen.py",
        "drawing/shape.py",
    ),
    *(
        "grid/geometry.py",
        "rng.py",
        "_kernels/noise.pyx",
        "_kernels/sprites.pyx",
        "_kernels/blend.h",
    ),
)
# Left, top, width and height. It is compressed with the pixels, under the same checksum.
HEADER = struct.Struct("<4i")
INFLATE_ERROR = cast(type[Exception], zlib.error)  # its stub gives it the wrong type
# The sprites of other versions are removed once no run has used them for this long.
STALE_SECONDS = 30 * 24 * 3600


class DiskCache:
    def __init__(self, name: str) -> None:
        self._folder = _home() / f"{PREFIX}{_art_digest()}" / name
        self._is_writable = True
        with suppress(OSError):
            os.utime(self._folder.parent)

    def keep(self, name: str, paint: Callable[[], Sprite]) -> Sprite:
        path = self._folder / name
        try:
            return _unpacked(path.read_bytes())
        except (OSError, ValueError, struct.error, INFLATE_ERROR):
            sprite = paint()
        if self._is_writable:
            try:
                self._store(path, _packed(sprite))
            except OSError:
                self._is_writable = False
        return sprite

    def _store(self, path: Path, packed: bytes) -> None:
        if not self._folder.is_dir():
            self._folder.mkdir(parents=True, exist_ok=True)
            _remove_stale(self._folder.parent.parent)
        draft = path.with_name(f"{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(packed)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _home() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("tilewright"))


@cache
def _art_digest() -> str:
    """Changes with the code that paints, so that no sprite outlives its painter."""
    package = Path(__file__).parents[2]
    versions = f"{sys.modules['tilewright'].__version__} {PIL.__version__}"
    digest = hashlib.blake2b(versions.encode(), digest_size=8)
    with suppress(OSError):  # a frozen game has no sources, and its versions must do
        for source in (path for pattern in ART_SOURCES for path in sorted(package.glob(pattern))):
            digest.update(source.read_bytes())
    return digest.hexdigest()


def _remove_stale(home: Path) -> None:
    for folder in home.glob(PREFIX + "[0-9a-f]" * len(_art_digest())):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(folder)


def _packed(sprite: Sprite) -> bytes:
    height, width, _ = sprite.pixels.shape
    header = HEADER.pack(sprite.left, sprite.top, width, height)
    return zlib.compress(header + sprite.pixels.tobytes())


def _unpacked(packed: bytes) -> Sprite:
    contents = zlib.decompress(packed)
    left, top, width, height = HEADER.unpack_from(contents)
    pixels = np.frombuffer(contents, np.uint8, offset=HEADER.size)
    return Sprite(pixels.reshape(height, width, 4), left, top)
