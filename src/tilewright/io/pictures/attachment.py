"""The picture that a board was read from, kept so that results can be drawn over it."""

import io
import math
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from msgspec import Struct
from PIL import Image, ImageOps

from tilewright import schema
from tilewright.board import Attachment, Board
from tilewright.errors import InputError, located
from tilewright.files.compression import zlib
from tilewright.files.images import open_image
from tilewright.grid import MAX_CELLS, Flags, Geometry, Grid, Window, check_size
from tilewright.io.attachments import attach, options_of, with_facts
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes
from tilewright.scene.palette import WHITE
from tilewright.scene.source_art import ArtSource, Placement, Scan, SourceArt, differing_in

FORMAT = "picture"
# A route would blot out a picture with such a side and such cells, in pixels. It is enlarged until
# its cells can hold numbers, or it fills a screen.
SMALL_SIDE, SMALL_CELL = 256, 4
LEGIBLE_CELL, SHOWN_SIDE = 32, 1000


def flat_image(content: bytes) -> Image.Image:
    """A picture as it is shown: upright, over white, in 8 bits of red, green and blue."""
    image = open_image(io.BytesIO(content), MAX_CELLS)
    ImageOps.exif_transpose(image, in_place=True)
    return flattened(image)


def flattened(image: Image.Image) -> Image.Image:
    """Over white, in 8 bits of red, green and blue."""
    if image.mode.startswith(("I", "F")):  # gray of any depth
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        white = next((top for top in (1, 255, 2**16 - 1) if values.max() <= top), values.max())
        image = Image.fromarray(np.clip(values * (255 / white), 0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def attach_picture(board: Board, content: bytes, options: ReadOptions, where: Placement) -> None:
    shape, placement, terrain = list(board.shape), list(map(list, where)), _checksum(board)
    attach(board, FORMAT, content, options, "", shape=shape, placement=placement, terrain=terrain)


def _checksum(board: Board) -> int:
    """Of the terrain, which tells whether it was edited without reading the picture again."""
    checksum = 0
    for name, masks in sorted(board.layers().items()):
        # A cell's mask of wall follows from its neighbors, but a fence's does not.
        plane = (
            masks.astype("<u2") if board.terrains[name].kind == "side" else np.packbits(masks != 0)
        )
        checksum = zlib.crc32(plane.data, zlib.crc32(name.encode(), checksum))
    return int(checksum)


class _Facts(Struct):
    shape: tuple[int, int]
    placement: Placement
    terrain: int


class PictureAttachment(Attachment, ArtSource):
    @property
    def _facts(self) -> _Facts:
        with located(f"What is stored with {self.name} is damaged"):
            facts = schema.convert(self.facts, _Facts, fix="Load that file itself again.")
            check_size(*facts.shape)
            if not facts.placement.is_sound:
                raise InputError("Its cells have no size. Load that file itself again.")
        return facts

    @property
    def has_art(self) -> bool:
        return True

    def art(self, board: Board) -> SourceArt:
        facts, image = self._facts, flat_image(self.content)
        scan = Scan(image, facts.placement)
        if max(image.size) <= SMALL_SIDE and min(scan.placement.cell_size) < SMALL_CELL:
            factor = math.ceil(
                min(LEGIBLE_CELL / min(scan.placement.cell_size), SHOWN_SIDE / max(image.size))
            )
            size = image.width * factor, image.height * factor
            scan = Scan(image.resize(size, Image.Resampling.NEAREST), scan.placement.scaled(factor))
        width, height = (max(1, round(length)) for length in scan.placement.cell_size)
        return SourceArt(Geometry(Grid(*facts.shape), width, height), [], WHITE, scan)

    @cached_property
    def _original_board(self) -> Board | None:
        """How its cells were asked for is not stored, so each way is tried until one agrees."""
        from tilewright.io.pictures.reader import read  # which imports this module

        facts = self._facts
        ways: list[tuple[int, int] | Literal["auto"] | None] = [facts.shape, "auto"]
        for cells in [None, *ways] if facts.placement.cell_size == (1, 1) else [*ways, None]:
            with suppress(InputError), collected_notes():
                board = read(self.content, replace(options_of(self), cells=cells)).board
                if self._is_unedited(board):
                    return board
        return None

    def _is_unedited(self, board: Board) -> bool:
        facts = self._facts
        return board.grid == Grid(*facts.shape) and _checksum(board) == facts.terrain

    def painted_over(self, board: Board, window: Window) -> Flags:
        # Reading a picture takes long, so it is put off until the first edit.
        is_unread = "_original_board" not in vars(self)
        if (is_unread and self._is_unedited(board)) or self._original_board is None:
            return np.zeros(window.shape, bool)
        return differing_in(self._original_board, window, board, window)

    def depicts(self, board: Board) -> bool:
        if self._is_unedited(board):
            return True
        is_same_grid = board.grid == Grid(*self._facts.shape)
        return is_same_grid and not self.facts.get("is_public") and bool(self._original_board)

    def without_secrets(self) -> Self:
        return with_facts(self, is_public=True)
