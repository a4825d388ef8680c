"""A picture as a map. Its cells' colors are read as a spreadsheet's fills are."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS, first_of
from tilewright.errors import InputError, Message, Option, count_of, listing
from tilewright.grid import Cell, Window, a1_name
from tilewright.io.drawn.geometry import rim_sides
from tilewright.io.drawn.legend import BLANK_NAME, COLOR
from tilewright.io.drawn.pipeline import DrawnMap, read_map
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
from tilewright.io.pictures import colors
from tilewright.io.pictures.attachment import attach_picture, flat_image
from tilewright.io.pictures.colors import UNEXPLORED, Palette
from tilewright.io.pictures.marks import Mark, find_marks, hue_of, roles_of, without_patterns
from tilewright.io.pictures.outer_wall import (
    fence_off_margin,
    gates_of,
    inside_outer_wall,
    with_lines,
)
from tilewright.io.pictures.search import Find, find_map
from tilewright.io.pictures.tracing import Tracing
from tilewright.scene.palette import WHITE, Color, code_of, rgb
from tilewright.scene.source_art import Placement

# An arrow is at most this many cells long, or that share of the map, and lies as near to its gate.
LONGEST_MARK_CELLS, LONGEST_MARK_SHARE = 4, 0.15
# Of a picture with a pixel to a cell, a dot or an arrow covers at most this share.
LARGEST_MARK_SHARE = 0.01
PIXELS = Placement((0, 0), (1, 0), (0, 1))


class End(NamedTuple):
    """A dot or an arrow: its cell, the word that a legend knows it by, and its usual meaning."""

    cell: Cell
    word: str
    role: str


class Drawing(NamedTuple):
    """What a picture shows, cell by cell. `meanings` are those of colors, where its layout tells."""

    palette: Palette
    ends: list[End]
    meanings: Mapping[Color, str]
    placement: Placement = PIXELS
    lines: Borders | None = None
    remarks: Sequence[str] = ()


def read(content: bytes, options: ReadOptions) -> Reading:
    image = flat_image(content)
    named = [rgb(found[1]) for symbol in options.legend if (found := COLOR.fullmatch(symbol))]
    if options.cells is None:
        drawing = _by_pixels(image, named)
    elif options.layout not in (None, "square"):
        raise InputError(
            "Only a lattice of squares is found in a picture: leave out ", Option("layout"), "."
        )
    else:
        drawing = _by_cells(image, named, None if options.cells == "auto" else options.cells)
    drawn = _read_drawing(drawing, options)
    if options.cells is not None:
        drawn = _with_ends_at_gates(drawn)
    if not drawn.board.grid.is_hex:
        corner = drawing.placement.moved(drawn.window.top, drawn.window.left)
        attach_picture(drawn.board, content, options, corner)
    parts = (
        part.replace(f" {BLANK_NAME}", " white") if isinstance(part, str) else part
        for part in Message(drawn.summary).parts
    )
    return Reading(drawn.board, Message(*parts)).with_source(unread="the original picture")


def _read_drawing(drawing: Drawing, options: ReadOptions) -> DrawnMap:
    indices, palette = drawing.palette
    entries = [Entry(fill=_fill_of(color)) for color in palette]
    cells = indices.astype(np.int32)
    for cell, word, _ in drawing.ends:
        entries.append(Entry(word))
        cells[cell] = len(entries) - 1
    sheet = Sheet.of_entries(entries, cells, Cell(0, 0))._replace(borders=drawing.lines)
    whole = sheet.window
    window = whole if options.range is None else read_range(options.range, whole).within(whole)
    usual = {_fill_of(color) or BLANK_NAME: meaning for color, meaning in drawing.meanings.items()}
    usual |= {end.word: end.role for end in drawing.ends if end.role not in ("", end.word)}
    remarks = list(drawing.remarks)
    if UNEXPLORED in palette and any(map(colors.is_white, palette)) and not drawing.meanings:
        usual[code_of(UNEXPLORED)] = "wall"
    stated = {symbol.casefold().lstrip("#") for symbol in options.legend}
    usual = {key: each for key, each in usual.items() if key.casefold().lstrip("#") not in stated}
    if code_of(UNEXPLORED) in usual and not drawing.meanings:
        remarks.append(f"{code_of(UNEXPLORED)} is the gray of unexplored ground in robots' maps")
    options = replace(options, legend={**usual, **options.legend})
    drawn = read_map(SheetSource(sheet.cut(window), whole, is_cropped=True), options)
    if options.range is None and drawing.lines is None and fence_off_margin(drawn.board):
        remark = "fences across the margin keep routes in the maze, unless "
        remarks.append(Message(remark, range_option(whole), " is given"))
    return drawn.with_remarks(*remarks)


def _fill_of(color: Color) -> str:
    return "" if colors.is_white(color) else fill_of(color)


def _ends_of(
    marks: Sequence[Mark], cells: Sequence[Cell], middle: tuple[float, float]
) -> list[End]:
    roles, hues = roles_of(marks, middle), [mark.hue for mark in marks]
    return [
        End(cell, role if role and hues.count(hue) > 1 else hue, role)
        for cell, hue, role in zip(cells, hues, roles, strict=True)
    ]


def _is_named(mark: Mark, named: Sequence[Color]) -> bool:
    return mark.hue in map(hue_of, named)


def _by_pixels(image: Image.Image, named: list[Color]) -> Drawing:
    box = Window(0, 0, image.height, image.width)
    palette = colors.sharp_palette(image, named)
    longest = max(1, LONGEST_MARK_SHARE * max(image.size))
    marks = without_patterns(find_marks(image, box, gap=1 if palette else 2, longest=longest))
    if palette is None:
        indices, found = colors.soft_palette(image, [mark.color for mark in marks])
        palette = Palette(indices, colors.as_meant(found, named))
    largest = max(1, LARGEST_MARK_SHARE * box.area)
    marks = [mark for mark in marks if len(mark.ys) <= largest and not _is_named(mark, named)]
    hues = {mark.hue for mark in marks}
    others = [color for color in palette.colors if hue_of(color) not in hues]
    if len(hues) < 2 and all(map(colors.is_white, others)):
        return Drawing(palette, [], {})  # they are all the walls that there are
    floor = [WHITE if hue_of(color) in hues else color for color in palette.colors]
    cells = []
    for mark in marks:
        y, x = mark.middle
        nearest = np.hypot(mark.ys + 0.5 - y, mark.xs + 0.5 - x).argmin()
        cells.append(Cell(int(mark.ys[nearest]), int(mark.xs[nearest])))
    middle = image.height / 2, image.width / 2
    return Drawing(palette._replace(colors=floor), _ends_of(marks, cells, middle), {})


def _by_cells(image: Image.Image, named: list[Color], stated: tuple[int, int] | None) -> Drawing:
    find = find_map(image, stated)
    tracing, placement = find.tracing, find.placement(image)
    indices = tracing.palette.indices.copy()
    used = np.unique(indices)
    meant = dict(
        zip(
            used.tolist(),
            colors.as_meant([tracing.palette.colors[i] for i in used], named),
            strict=True,
        )
    )
    palette = [meant.get(index, WHITE) for index in range(len(tracing.palette.colors))]
    marks, cells = _marks_on(find, named)
    main = tracing.main_colors
    floor = tracing.floor
    if floor is None:
        floor = max(main, key=lambda index: sum(palette[index]), default=0)
    is_covered = np.zeros(indices.shape, bool)
    for mark in marks:
        is_covered[_cells_under(tracing, mark.box).slices] = True
    hues = {mark.hue for mark in marks}
    is_marked = np.array(
        [index not in main or hue_of(color) in hues for index, color in enumerate(palette)]
    )
    indices[is_covered & is_marked[indices]] = floor
    meanings = {
        palette[index]: meaning
        for index, meaning in ((tracing.wall, "wall"), (tracing.floor, "floor"))
        if index is not None
    }
    if tracing.lines is not None and not tracing.is_closed and not tracing.has_grid:
        is_inside = inside_outer_wall(with_lines(np.zeros(indices.shape, bool), tracing.lines))
        if is_inside is not None and not is_inside[1::2, 1::2].all():
            indices[~is_inside[1::2, 1::2]] = len(palette)
            palette.append((0, 0, 0))
    top, left, bottom, right = tracing.box
    ends = _ends_of(marks, cells, ((top + bottom) / 2, (left + right) / 2))
    unclear = [cell for cell in tracing.unclear_cells if not is_covered[cell]]
    is_lettered = tracing.is_inked & ~is_covered
    remarks = [_in_words(find, placement)]
    if unclear:
        remarks.append(f"the picture is unclear at {listing(a1_name(*cell) for cell in unclear)}")
    if is_lettered.any():
        remarks.append(f"left out what is drawn within {count_of(int(is_lettered.sum()), 'cell')}")
    return Drawing(Palette(indices, palette), ends, meanings, placement, tracing.lines, remarks)


def _cells_under(tracing: Tracing, box: Window) -> Window:
    (rows, cols) = tracing.lattice
    top, bottom = ((at - rows.first) / rows.pitch for at in (box.top, box.bottom))
    left, right = ((at - cols.first) / cols.pitch for at in (box.left, box.right))
    return Window(math.floor(top), math.floor(left), math.ceil(bottom), math.ceil(right)).within(
        tracing.window
    )


def _marks_on(find: Find, named: list[Color]) -> tuple[list[Mark], list[Cell]]:
    tracing = find.tracing
    pitch = max(axis.pitch for axis in tracing.lattice)
    side = max(tracing.box.shape)
    longest = max(min(LONGEST_MARK_CELLS * pitch, side / 2), LONGEST_MARK_SHARE * side)
    around = tracing.box.grown(round(1.5 * longest)).within(Window(0, 0, *find.image.size[::-1]))
    found = find_marks(find.image, around, gap=max(1, round(pitch / 6)), longest=longest)
    placed = []
    for mark in found:
        cell = _cell_of(mark, tracing)
        if cell is not None and not _is_named(mark, named):
            placed.append((mark, cell))
    kept = without_patterns([mark for mark, _ in placed])
    placed = [
        (mark, cell)
        for mark, cell in placed
        if any(mark is each for each in kept) and min(mark.box.shape) >= 0.2 * pitch
    ]
    return [mark for mark, _ in placed], [cell for _, cell in placed]


def _cell_of(mark: Mark, tracing: Tracing) -> Cell | None:
    (rows, cols), (y, x) = tracing.lattice, mark.middle
    place = np.array([(y - rows.first) / rows.pitch, (x - cols.first) / cols.pitch])
    shape = tracing.window.shape
    if tracing.box.grown(round(min(rows.pitch, cols.pitch) / 4)).covers(mark.box):
        return Cell(*np.clip(place.astype(int), 0, np.subtract(shape, 1)).tolist())
    is_gate = np.zeros(shape, bool)
    if tracing.lines is not None:
        across, down = tracing.lines
        for side, lines in zip(
            rim_sides(is_gate), (across[0], across[-1], down[:, 0], down[:, -1]), strict=True
        ):
            side |= lines == 0
    else:
        indices = tracing.palette.indices
        wall = np.bincount(np.concatenate(rim_sides(indices))).argmax()
        for side, found in zip(rim_sides(is_gate), rim_sides(indices), strict=True):
            side |= found != wall
    gates = np.argwhere(is_gate)
    if not len(gates):
        return None
    steps = np.hypot(*(gates + 0.5 - place).T)
    reach = max(mark.box.shape) / min(rows.pitch, cols.pitch) + 2
    return Cell(*gates[steps.argmin()].tolist()) if steps.min() <= reach else None


def _in_words(find: Find, placement: Placement) -> str:
    rows, cols = find.tracing.window.shape
    sizes = " × ".join(dict.fromkeys(f"{length:.1f}" for length in placement.cell_size))
    x, y = (round(at) for at in placement.corner)
    turned = f", turned by {abs(math.degrees(find.skew)):.1f}°" if abs(find.skew) > 0.001 else ""
    return f"{rows} rows and {cols} columns of {sizes} pixels from x {x}, y {y}{turned}"


def _with_ends_at_gates(drawn: DrawnMap) -> DrawnMap:
    board = drawn.board
    marked = {names[0]: first_of(names, board.markers) for names in (START_MARKERS, GOAL_MARKERS)}
    missing = [role for role, name in marked.items() if name is None]
    if not missing:
        return drawn
    gates = gates_of(board)
    taken = [cell for name in marked.values() if name for cell in board.markers[name]]
    free = [
        gate
        for gate in gates
        if all(max(abs(gate.row - c.row), abs(gate.col - c.col)) > 1 for c in taken)
    ]
    if len(free) != len(missing):
        return drawn
    with board.edit() as edit:
        for role, gate in zip(missing, free, strict=True):
            edit.mark(role, gate)
    places = " and ".join(
        f"{role} at {board.a1(gate)}" for role, gate in zip(missing, free, strict=True)
    )
    return drawn.with_remarks(f"{places}, where the outer wall is open")
