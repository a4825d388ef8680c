"""A picture as a map, one pixel to a cell. Its colors are read as a spreadsheet's fills are."""

import io

import numpy as np
from PIL import Image

from tilewright.board import Board
from tilewright.errors import InputError, Message
from tilewright.grid import MAX_CELLS, Cell, Flags, Window
from tilewright.io.drawn.fences import FENCE, fence_masks
from tilewright.io.drawn.geometry import (
    FOUR_WAY,
    RIM_SHARE,
    blocks_of,
    bounding_box,
    runs_of,
    span_rows,
)
from tilewright.io.drawn.pipeline import read_map
from tilewright.io.drawn.sheet import (
    Borders,
    Entry,
    Sheet,
    SheetSource,
    fill_of,
    range_option,
    read_range,
)
from tilewright.io.format import Reading, ReadOptions
from tilewright.io.images import open_image
from tilewright.routing import Router
from tilewright.scene.palette import WHITE

MAX_COLORS = 256
DARKEST_WHITE = 224
# With more openings than this, it is a cluster of obstacles and no maze.
MAX_GATES = 16
# A maze within a page frame has at least this share of the walls there, and of the page's area.
FRAMED_WALL_SHARE, FRAMED_AREA_SHARE = 0.75, 0.2


def read(content: bytes, options: ReadOptions) -> Reading:
    sheet = _read_sheet(content)
    whole = sheet.window
    window = whole if options.range is None else read_range(options.range, whole).within(whole)
    drawn = read_map(SheetSource(sheet.cut(window), whole, is_cropped=True), options)
    if options.range is None and _fence_off_margin(drawn.board):
        remark = "fences across the margin keep routes in the maze, unless "
        drawn = drawn.with_remarks(Message(remark, range_option(whole), " is given"))
    parts = (
        part.replace("floor blank", "floor white") if isinstance(part, str) else part
        for part in Message(drawn.summary).parts
    )
    return Reading(drawn.board, Message(*parts)).with_source(unread="the original picture")


def _read_sheet(content: bytes) -> Sheet:
    image = open_image(io.BytesIO(content), MAX_CELLS)
    if image.mode.startswith("I"):  # 16 bits of gray
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    flat = Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image.convert("RGBA"))
    used = flat.getcolors(MAX_COLORS)
    if used is None:
        raise InputError(
            f"The picture has over {MAX_COLORS} colors, so it is no map of one pixel to a cell. "
            "Draw one in black and white, or with a few flat colors."
        )
    # Each color's four bytes are taken as one number, so that pixels can be looked up at once.
    codes = np.sort(np.array([color for _, color in used], np.uint8).view(np.uint32).ravel())
    cells = np.searchsorted(codes, np.asarray(flat).view(np.uint32)[..., 0])
    colors = codes.view(np.uint8).reshape(-1, 4)[:, :3].tolist()
    entries = [Entry(fill=fill_of(color) if min(color) < DARKEST_WHITE else "") for color in colors]
    return Sheet.of_entries(entries, cells.astype(np.int32), Cell(0, 0))


def _fence_off_margin(board: Board) -> bool:
    """Keep routes from walking around a maze, and return whether that took any fences.

    The margin stays floor, as a route may begin anywhere in it. Each of its cells belongs to the
    nearest gate in the outer wall, and a fence runs wherever the cells of two gates meet.
    """
    is_wall = board.masks("wall") != 0
    is_inside = None if board.grid.is_hex else _inside_outer_wall(_without_page_frame(is_wall))
    if is_inside is None or is_inside.all():
        return False
    is_margin = ~is_inside & ~is_wall
    gates = _find_gates(is_inside & ~is_wall, is_margin)
    is_blank = not any(masks[is_margin].any() for masks in board.layers().values())
    if not (is_blank and 2 <= len(gates) <= MAX_GATES):
        return False
    nearest, steps = np.zeros(board.shape, np.uint8), np.full(board.shape, np.inf)
    for number, gate in enumerate(gates, start=1):
        own = Router(is_margin | gate, FOUR_WAY).field(gate).cost
        nearest[(own < steps) & is_margin] = number
        steps = np.minimum(steps, own)
    lines = Borders.none(*board.shape)
    for inner, first, second in (
        (lines.across[1:-1], nearest[:-1], nearest[1:]),
        (lines.down[:, 1:-1], nearest[:, :-1], nearest[:, 1:]),
    ):
        inner[:] = (first != second) & (first > 0) & (second > 0)
    masks = fence_masks(lines, [1], board)
    with board.edit() as edit:
        edit.set_masks(FENCE, board.masks(FENCE) | masks)
    return bool(masks.any())


def _without_page_frame(is_wall: Flags) -> Flags:
    """The walls inside a closed frame, if a maze stands free within it. Otherwise all the walls."""
    frame = _largest_block(is_wall)
    if frame is None:
        return is_wall
    paper = bounding_box(~is_wall[frame.slices])
    page = frame if paper is None else paper.moved(frame.top, frame.left)
    if not frame.grown(-1).covers(page):  # the block has an opening, so it is no closed frame
        return is_wall
    is_inner = np.zeros_like(is_wall)
    is_inner[page.slices] = is_wall[page.slices]
    maze = _largest_block(is_inner)
    if maze is None or not page.grown(-1).covers(maze):
        return is_wall
    walls = is_inner[maze.slices]
    # A hut in a walled yard has no walls within its outline, and can be walked around.
    has_inner_walls = any(len(runs_of(line)) > 2 for line in (*walls[1:-1], *walls.T[1:-1]))
    is_large = maze.area >= FRAMED_AREA_SHARE * page.area
    is_main = walls.sum() >= FRAMED_WALL_SHARE * is_inner.sum()
    return is_inner if has_inner_walls and is_large and is_main else is_wall


def _largest_block(is_wall: Flags) -> Window | None:
    return max(blocks_of(is_wall), key=lambda block: block.area, default=None)


def _inside_outer_wall(is_wall: Flags) -> Flags | None:
    """The cells between the walls of the largest block, if it looks closed from all four sides.

    It need not be a rectangle. Smaller blocks are captions.
    """
    block = _largest_block(is_wall)
    if block is None:
        return None
    walls, is_inside = is_wall[block.slices], np.zeros(is_wall.shape, bool)
    inner = is_inside[block.slices] = span_rows(walls) | span_rows(walls.T).T
    for turns in range(4):
        seen, solid = np.rot90(inner, turns), np.rot90(walls, turns)
        if solid[np.arange(len(seen)), seen.argmax(axis=1)].mean() <= RIM_SHARE:
            return None
    return is_inside


def _find_gates(is_floor: Flags, is_margin: Flags) -> list[Flags]:
    """The openings in the outer wall that lead through to another, and so are not mere dents."""
    around = np.pad(is_margin, 1)
    is_open = is_floor & (
        around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
    )
    if not is_open.any():
        return []
    openings, regions = Router(is_open, "king").regions(), Router(is_floor, FOUR_WAY).regions()
    pairs = np.unique(np.stack([regions[is_open], openings[is_open]]), axis=1)
    through = np.unique(pairs[1][np.bincount(pairs[0])[pairs[0]] > 1])
    return [openings == number for number in through[: MAX_GATES + 1]]
