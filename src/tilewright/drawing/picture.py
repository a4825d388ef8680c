"""A scene laid out in pixels. Any window of it can be drawn, and matches the whole."""

import io
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from tilewright.drawing.canvas import Box, Canvas, Pixels
from tilewright.drawing.frame import RulerFrame
from tilewright.drawing.options import PictureOptions, PixelWindow, check_picture_size
from tilewright.drawing.style import MapPainter, PictureFrame
from tilewright.drawing.tokens import Tokens
from tilewright.errors import InputError, quote, real_number, whole_number
from tilewright.grid import Cell, CellLike, Window
from tilewright.scene import Scene

# Enough that the work of setting up a strip is small, and few enough to stay in the cache.
PIXELS_PER_STRIP = 2**22


class Picture:
    """A picture that is not yet drawn. Lay it out again after the board is edited.

    >>> import tilewright as tw
    >>> picture = tw.lay_out(tw.Board(tw.Grid(4, 6)), frame=False)
    >>> picture.size, picture.cell_at(100, 40), picture.draw((0, 0, 64, 32)).size
    ((228, 152), Cell(row=1, col=2), (64, 32))
    """

    def __init__(
        self, scene: Scene, painters: Sequence[MapPainter], options: PictureOptions
    ) -> None:
        """There is one painter, or one for each search. Cells are placed on the first one's map."""
        self._painter = painter = painters[0]
        self._factor = painter.enlargement
        scale = options.scale / self._factor
        self._frame: PictureFrame | None = None
        if scene.searches:
            from tilewright.drawing.panels import PanelFrame

            has_text = options.frame is not False
            self._frame = PanelFrame(scene, painters, options.scale, has_text=has_text)
        elif painter.is_framed:
            self._frame = painter.own_frame(scale) or RulerFrame(painter, scale, options)
        self._page = self._frame.page if self._frame else painter.box
        self._tokens = None
        if (moves := painter.scene.moves) is not None and options.shows_units:
            self._tokens = Tokens(moves, painter.shape.centers, painter.shape.size)

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the whole picture."""
        width, height = (
            max(1, math.floor(length * self._factor))
            for length in (self._page.width, self._page.height)
        )
        return width, height

    def center(self, cell: CellLike) -> tuple[float, float]:
        """The (x, y) of the middle of a cell."""
        x, y = self._painter.shape.geometry.center(self._painter.board.cell(cell))
        return (x - self._page.left) * self._factor, (y - self._page.top) * self._factor

    def centers(self, cells: ArrayLike) -> NDArray[np.float64]:
        """The (x, y) of the middle of each of many cells, such as a route's."""
        on_map = self._painter.shape.centers(np.asarray(cells))
        return (on_map - (self._page.left, self._page.top)) * self._factor

    def cell_at(self, x: float, y: float) -> Cell | None:
        """The cell under a pixel, or None off the map."""
        return self._painter.shape.geometry.cell_at(
            real_number("x", x) / self._factor + self._page.left,
            real_number("y", y) / self._factor + self._page.top,
        )

    @property
    def cell_size(self) -> float:
        """A cell's width from side to side."""
        return self._painter.shape.size * self._factor

    def outline(self, cell: CellLike) -> list[tuple[float, float]]:
        """The corners of a cell, clockwise."""
        (x, y), factor = self.center(cell), self._factor
        return [(x + dx * factor, y + dy * factor) for dx, dy in self._painter.shape.outline]

    def draw(self, window: PixelWindow | None = None) -> Image.Image:
        """The whole picture, or its (left, top, right, bottom). Beyond its edges is paper."""
        box = window_box(self, window)
        image, top = Image.new("RGB", (box.width, box.height)), 0
        for strip in render_strips(self, box):
            size = (box.width, len(strip))
            image.paste(Image.frombytes("RGB", size, strip.data, "raw", "RGBX"), (0, top))
            top += len(strip)
        return image

    def _repr_png_(self) -> bytes | None:
        width, height = self.size
        return png_of(self.draw()) if width * height <= PIXELS_PER_STRIP else None

    def __repr__(self) -> str:
        return f"<Picture of {self.size[0]:,} × {self.size[1]:,} pixels>"

    def _paint(self, box: Box) -> Pixels:
        canvas = Canvas.filled(box.moved(self._page.left, self._page.top), self._painter.paper)
        page = canvas.part(self._page)
        if not page.box.is_empty:
            if self._frame:
                self._frame.paint(page)
            self._painter.paint(page)
            if self._tokens:
                self._tokens.paint_still(page)
        self._painter.theme.finish(canvas)
        return canvas.pixels

    def _resample(self, box: Box) -> Pixels:
        """Each pixel is the mean of those that it covers, so an enlarged one is a plain copy."""
        xs = self._source_pixels(box.left, box.right)
        ys = self._source_pixels(box.top, box.bottom)
        right, bottom = (max(edges[-1], edges[-2] + 1) for edges in (xs, ys))
        pixels = self._paint(Box(int(xs[0]), int(ys[0]), int(right), int(bottom)))
        lefts, tops = xs[:-1] - xs[0], ys[:-1] - ys[0]
        if self._factor > 1:
            enlarged: Pixels = pixels.take(tops, axis=0).take(lefts, axis=1)
            return enlarged
        sums = np.add.reduceat(np.add.reduceat(pixels, tops, 0, np.uint32), lefts, 1)
        counts = np.outer(np.diff(ys), np.diff(xs))[..., None]
        return np.ascontiguousarray((sums + counts // 2) // counts, np.uint8)

    def _source_pixels(self, first: int, last: int) -> NDArray[np.int64]:
        """The painted pixel at which each resampled one begins, `last` included."""
        return np.floor(np.arange(first, last + 1) / self._factor).astype(np.int64)


# What exporters and the studio need of a picture, beyond its public members.


def window_box(picture: Picture, window: PixelWindow | None) -> Box:
    """The box of a window, or of the whole picture, checked against the limit on size."""
    box = Box(0, 0, *picture.size) if window is None else _read_window(window, picture.size)
    check_picture_size(box.width, box.height)
    return box


def render_strips(picture: Picture, box: Box) -> Iterator[Pixels]:
    """The RGBA rows of a box from the top down, a strip at a time to bound memory."""
    for strip in box.strips(math.ceil(PIXELS_PER_STRIP * min(1, picture._factor) ** 2)):
        yield picture._paint(strip) if picture._factor == 1 else picture._resample(strip)


def render_pixels(picture: Picture, box: Box) -> Pixels:
    """The RGBA pixels of a box, all at once."""
    return np.concatenate(list(render_strips(picture, box)))


def cell_spacing(picture: Picture) -> tuple[float, float]:
    """The pixels from one column to the next, and from one row to the next."""
    geometry = picture._painter.shape.geometry
    across, down = np.subtract(geometry.corners(2, 2), geometry.corners(0, 0)) * picture._factor / 2
    return across, down


def cells_of_pixels(picture: Picture) -> tuple[NDArray[np.intp], ...]:
    """The row and the col under every pixel. They may lie off the map."""
    (width, height), page = picture.size, picture._page
    xs = picture._source_pixels(0, width - 1) + page.left
    ys = picture._source_pixels(0, height - 1) + page.top
    return picture._painter.shape.geometry._cells_at(xs, ys[:, None])


def cells_in_window(picture: Picture, window: Sequence[int]) -> Window:
    """The cells that show in a window of pixels, and perhaps a few beside them."""
    box = Box(*(math.floor(edge / picture._factor) for edge in window))
    return picture._painter.shape.cells_under(box.moved(picture._page.left, picture._page.top))


def box_in_picture(picture: Picture, box: Box) -> Box:
    """Where a box of its frame lies, which is measured from the top left of the map."""
    moved = box.moved(-picture._page.left, -picture._page.top)
    return Box(*(round(edge * picture._factor) for edge in moved))


def overlay_reach(picture: Picture) -> int:
    """No route, pin or number extends more pixels than this from its cell's middle."""
    return math.ceil(picture._painter.shape.reach * picture._factor)


def png_of(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _read_window(window: object, size: tuple[int, int]) -> Box:
    if isinstance(window, Window):
        raise InputError(
            f"{window} counts cells, and a picture's window counts pixels: give left, top, right "
            "and bottom, as from picture.center."
        )
    if not isinstance(window, tuple | list) or len(window) != len(Box._fields):
        raise InputError(
            f"The window cannot be {quote(window)}: give left, top, right and bottom in pixels."
        )
    box = Box(*(whole_number("Each edge of the window", edge) for edge in window))
    if box.within(Box(0, 0, *size)).is_empty:
        raise InputError(
            f"The window {tuple(box)} holds no pixel of the picture, which is {size[0]:,} × "
            f"{size[1]:,}. Give left, top, right and bottom, each pair in rising order."
        )
    return box
