"""The picture that a board was read from, kept so that results can be drawn over it."""

import io
import math

import numpy as np
from msgspec import Struct
from PIL import Image, ImageOps

from tilewright import schema
from tilewright.board import Attachment, Board
from tilewright.errors import InputError, located
from tilewright.files.compression import zlib
from tilewright.files.images import open_image
from tilewright.grid import MAX_CELLS, Geometry, Grid, check_size
from tilewright.io.attachments import attach
from tilewright.io.format import ReadOptions
from tilewright.scene.palette import WHITE
from tilewright.scene.source_art import ArtSource, Placement, Scan, SourceArt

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

    def art(self) -> SourceArt:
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

    def depicts(self, board: Board) -> bool:
        facts = self._facts
        return board.grid == Grid(*facts.shape) and _checksum(board) == facts.terrain
