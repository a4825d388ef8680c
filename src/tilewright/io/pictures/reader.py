"""A picture as a map, by its pixels or by the cells that are found in it."""

from tilewright.errors import Message
from tilewright.io.drawn.sheet import range_option
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.pictures.attachment import attach_picture, flat_image
from tilewright.io.pictures.by_lattice import cells_on_lattice
from tilewright.io.pictures.by_pixels import read_pixels
from tilewright.io.pictures.color_names import ColorNames
from tilewright.io.pictures.ends import with_ends_at_gates
from tilewright.io.pictures.outer_wall import fence_off_margin
from tilewright.io.pictures.pictured import ONE_TO_ONE, read_cells


def read(content: bytes, options: ReadOptions) -> Reading:
    image, names = flat_image(content), ColorNames(options)
    if options.cells in (None, (image.height, image.width)):
        placement, drawn = ONE_TO_ONE, read_pixels(image, names, options)
        may_have_margin, label_at = True, None
    else:
        pictured = cells_on_lattice(image, names, options)
        placement, drawn = pictured.placement, read_cells(pictured, names, options)
        may_have_margin, label_at = not pictured.has_outer_wall, pictured.label_at
    if options.cells is not None:
        drawn = with_ends_at_gates(drawn, names, label_at)
    if may_have_margin and options.range is None and fence_off_margin(drawn.board):
        remark = "fences across the margin keep routes in the maze, unless "
        drawn = drawn.with_remarks(Message(remark, range_option(drawn.window), " is given"))
    if not drawn.board.grid.is_hex:
        attach_picture(drawn.board, content, options, placement.moved(*drawn.window[:2]))
    return Reading(drawn.board, drawn.summary).with_source(unread="the original picture")
