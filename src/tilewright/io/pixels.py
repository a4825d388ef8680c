"""A picture as a map, one pixel to a cell. Its colors are read as a spreadsheet's fills are."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from tilewright.errors import InputError
from tilewright.grid import MOST_CELLS, Cell
from tilewright.io.drawn.colors import fill_of
from tilewright.io.drawn.gates import fence_off_margin
from tilewright.io.drawn.margins import Extent
from tilewright.io.drawn.reading import locate, read_site
from tilewright.io.drawn.sheet import Entry, Sheet, range_name, read_range
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.images import open_image
from tilewright.scene.palette import WHITE

MOST_COLORS = 256
DARKEST_WHITE = 224


def read(content: bytes, options: ReadOptions) -> Reading:
    image = open_image(io.BytesIO(content), MOST_CELLS)
    if image.mode.startswith("I"):  # 16 bits of gray
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    flat = Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image.convert("RGBA"))
    used = flat.getcolors(MOST_COLORS)
    if used is None:
        raise InputError(
            f"The picture has over {MOST_COLORS} colors, so it is no map of one pixel to a cell. "
            "Draw one in black and white, or with a few flat colors."
        )
    colors = np.array([color for _, color in used], np.uint8)
    colors = colors[np.argsort(colors.view(np.uint32).ravel())]
    cells = np.searchsorted(
        colors.view(np.uint32).ravel(), np.asarray(flat).view(np.uint32)[..., 0]
    )
    entries = [
        Entry(fill=fill_of((red, green, blue)) * (min(red, green, blue) < DARKEST_WHITE))
        for red, green, blue, _ in colors.tolist()
    ]
    sheet = Sheet.of_entries(entries, cells.astype(np.int32), Cell(0, 0))
    whole = sheet.window
    window = whole if options.range is None else read_range(options.range, whole).within(whole)
    is_whole, options = options.range is None, replace(options, range=range_name(window))
    sheet, extent = sheet.cut(window), Extent(whole, is_exact=True)
    drawn = read_site(sheet, locate(sheet, options, extent), options, extent)
    if is_whole and fence_off_margin(drawn.board):
        drawn = drawn.remarking(
            f"fences across the margin keep routes in the maze, unless --range {options.range} "
            "is given"
        )
    understood = drawn.understood.replace("floor blank", "floor white")
    return Reading(drawn.board, understood).noting(unread="the original picture")
