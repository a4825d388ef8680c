"""Text maps: a line for each row, and a character for each cell."""

from collections.abc import Callable
from dataclasses import replace
from typing import IO, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import STANDARD_TERRAINS, Attachment, Board
from tilewright.board.brushes import area_masks
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.board.markers import GOAL_MARKERS, ROUTE_MARKER, START_MARKERS
from tilewright.board.terrain import OPEN, THIN_WALL
from tilewright.errors import InputError, Option, message_of
from tilewright.grid import MAX_CELLS, Cells
from tilewright.io.attachments import attach, options_of, read_again
from tilewright.io.drawn.legend import legend_of
from tilewright.io.drawn.pipeline import DrawnMap
from tilewright.io.drawn.sheet import parse_range, range_option
from tilewright.io.drawn.summary import left_out_remark
from tilewright.io.drawn.symbols import MARKER_SYMBOLS, ROUTE_SYMBOL
from tilewright.io.drawn.writing.attachment import NOTES, check_read_back, write_back_text
from tilewright.io.drawn.writing.changes import Changes
from tilewright.io.drawn.writing.words import board_with_routes
from tilewright.io.format import (
    Reading,
    ReadOptions,
    WriteOptions,
    lost_extras,
    lost_results,
    lost_structure,
    name_loss,
)
from tilewright.io.renaming import apply_legend
from tilewright.io.text.delimited import is_table, read_table, rewrite_table
from tilewright.io.text.headings import check_not_prose, strip_notes
from tilewright.io.text.lines import (
    TextFile,
    decode_lines,
    read_rows,
    remarking_on_decoding,
    route_symbol_of,
)
from tilewright.io.text.lists import Lists, find_lists, read_lists, retype_lists
from tilewright.io.text.posts import (
    PostMaze,
    draw_post_maze,
    find_post_maze,
    is_wall_mark,
    read_post_maze,
    retype_posts,
)
from tilewright.io.text.spacing import (
    Spacing,
    find_cells,
    markdown_as_tsv,
    retype_cells,
    retype_markdown,
)
from tilewright.io.text.underscores import find_underscore_maze
from tilewright.scene import Scene, flat

MARKER_LETTERS = {name: symbol for symbol, name in MARKER_SYMBOLS.items() if len(symbol) == 1}
END_LETTERS = {"start": "S", "goal": "G"}
MARKER_LETTERS |= END_LETTERS
# Those of a start and of a goal. A later one yields to an earlier one as the end of a route.
SPARE_LETTERS = [
    [name for name in each if len(name) == 1] for each in (START_MARKERS, GOAL_MARKERS)
]
# A cell may be followed by a space or a line end, so no map has more characters than this.
MAX_CHARACTERS = 3 * MAX_CELLS


class TypedMap(NamedTuple):
    """A map, and how its cells lie in the file's lines."""

    drawn: DrawnMap
    arrangement: Spacing | PostMaze | Lists | Literal["markdown", "table"]


def read(content: bytes, options: ReadOptions) -> Reading:
    return read_as("text", parse, content, options)


def read_as(
    format: str,
    parse: Callable[[bytes, ReadOptions], TypedMap],
    content: bytes,
    options: ReadOptions,
) -> Reading:
    """The board keeps the file as an attachment of this `format`."""
    with remarking_on_decoding(content, options.legend) as remark:
        drawn, arrangement = parse(content, options)
    extras = NOTES if drawn.has_notes else ""
    attach(drawn.board, format, content, options.without(drawn.renamed), extras)
    reading = Reading(drawn.board, drawn.with_remarks(remark).summary)
    reading = reading.with_source(is_table=arrangement in ("markdown", "table"))
    return apply_legend(reading, drawn.renamed)


def parse(content: bytes, options: ReadOptions) -> TypedMap:
    text = decode_lines(content, options.legend)
    try:
        return _parse_text(content, text, options)
    except InputError:
        if options.range is None and not is_table(text, options.legend) and not find_lists(text):
            check_not_prose(text.split("\n"), legend_of(options))
        raise


def _parse_text(content: bytes, text: str, options: ReadOptions) -> TypedMap:
    has_lines = not any(map(is_wall_mark, options.legend))
    if has_lines and (maze := find_underscore_maze(text)):
        return TypedMap(read_post_maze(maze, options), maze)
    if table := markdown_as_tsv(text):
        return TypedMap(read_table(table.encode(), options), "markdown")
    if lists := find_lists(text):
        return TypedMap(read_lists(lists, options), lists)
    if is_table(text, symbols=options.legend):
        return TypedMap(read_table(content, options), "table")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The file has {len(text):,} characters, and a map has at most {MAX_CELLS:,} cells. "
            "Use a smaller map."
        )
    if (dot := route_symbol_of(content, options.legend)) not in options.legend:
        text = text.replace(dot, ROUTE_SYMBOL)
    if has_lines and (maze := find_post_maze(text)):
        return TypedMap(read_post_maze(maze, options), maze)
    return _parse_characters(text.split("\n"), options)


def _parse_characters(typed: list[str], options: ReadOptions) -> TypedMap:
    lines, notes = strip_notes(typed, options)
    spacing = find_cells(lines, options.legend, keeps_columns=options.range is not None)
    drawn_layout = spacing.layout
    if drawn_layout is not None and options.range is None:
        if options.layout not in (None, drawn_layout, "square"):
            raise InputError(
                f"The rows are indented as {drawn_layout} hexes, not {options.layout}. Leave out ",
                Option("layout"),
                ", or indent the other rows.",
            )
        options = replace(options, layout=options.layout or drawn_layout)
    try:
        drawn = read_rows(spacing.rows, list(map(len, spacing.rows)), options)
    except InputError as error:
        # A range counts the margin that was trimmed here, so one that is suggested must too.
        margin = spacing.indent if spacing.step == 1 else 0
        raise InputError(*(_shifted(part, margin) for part in message_of(error).parts)) from None
    drawn = drawn.with_remarks(spacing.remark, left_out_remark(notes))
    return TypedMap(drawn._replace(has_notes=drawn.has_notes or bool(notes)), spacing)


def _shifted(part: str | Option, cols: int) -> str | Option:
    is_range = isinstance(part, Option) and part.name == "range"
    window = parse_range(str(part[1])) if is_range else None
    return part if window is None else range_option(window.moved(0, cols))


def write(file: IO[bytes], scene: Scene, options: WriteOptions) -> list[str]:
    board, attachment = board_with_routes(scene), scene.board.attachments.get("text")
    lost = lost_results(scene, keeps_routes=True)
    if attachment is not None:

        def rewrite(reading: ReadOptions) -> bytes | None:
            try:
                return rewrite_text(attachment, board, reading)
            except InputError:
                if _is_replaceable(attachment, board):
                    return None
                raise

        advice = "Undo that edit, choose another name, or save the map as .twmap."
        if (text := write_back_text(attachment, options, rewrite, advice)) is not None:
            file.write(text)
            return lost
    letters = _letters_for_route_ends(board, scene)
    board = _with_markers_renamed(board, letters)
    lost += [
        f"the name {name}, as that end is written {letter}" for name, letter in letters.items()
    ]
    fences = board.masks(THIN_WALL.name)
    if board.terrains[THIN_WALL.name] == THIN_WALL and fences.any() and not board.grid.is_hex:
        board = board.copy()
        with board.edit() as edit:
            edit.erase(THIN_WALL.name, fences != 0)
        glyphs = _glyph_plane(board)
        file.write(draw_post_maze(glyphs, fences))
    else:
        glyphs = _glyph_plane(board)
        file.write(_new_text(glyphs))
    return _list_losses(board, glyphs) + lost + lost_extras(attachment)


def rewrite_text(
    attachment: Attachment,
    board: Board,
    options: ReadOptions,
    parse: Callable[[bytes, ReadOptions], TypedMap] = parse,
) -> bytes:
    """The user's text with the board's changes. It reads back under `options`."""
    drawn, arrangement = read_again(attachment, parse)
    if arrangement == "table":
        content = rewrite_table(attachment, drawn, board, options)
    else:
        board = _with_markers_renamed(board, _letters_for_new_ends(board, drawn.board))
        text = TextFile(attachment.content, options_of(attachment).legend)
        changes = Changes(drawn, board)
        if isinstance(arrangement, PostMaze):
            retype_posts(text.lines, arrangement, changes)
        elif isinstance(arrangement, Spacing):
            retype_cells(text.lines, arrangement, changes)
        elif isinstance(arrangement, Lists):
            retype_lists(text.lines, arrangement, changes)
        else:
            retype_markdown(text.lines, changes)
        content = bytes(text)
    check_read_back(board, parse(content, options).drawn.board, keeps_order=False)
    return content


def _with_markers_renamed(board: Board, letters: dict[str, str]) -> Board:
    if not letters:
        return board
    lettered = board.copy()
    with lettered.edit() as edit:
        for name, letter in letters.items():
            edit.mark(letter, board.markers[name])
            edit.unmark(name)
    return lettered


def _letters_for_new_ends(board: Board, as_read: Board) -> dict[str, str]:
    """A new start or goal becomes the letter that stands for it in text."""
    new = board.markers.keys() - as_read.markers.keys()
    return {name: letter for name, letter in END_LETTERS.items() if name in new}


def _letters_for_route_ends(board: Board, scene: Scene) -> dict[str, str]:
    """A marker with no letter of its own, at a route's end, takes one that the map lacks."""
    if len(scene.routes) != 1:
        return {}
    cells, letters = scene.routes[0].cells, {}
    for spare, cell in zip(SPARE_LETTERS, (cells[0], cells[-1]), strict=True):
        names = [name for name, places in board.markers.items() if places == (cell,)]
        taken = {MARKER_LETTERS.get(name) for name in board.markers}
        free = [letter for letter in spare if letter not in taken]
        # On any other cell, a letter would take the place of its terrain or cost.
        if len(names) == 1 and free and _glyph_plane(board)[cell] == STANDARD_TERRAINS[OPEN].glyph:
            letters[names[0]] = free[0]
    return letters


def _is_replaceable(attachment: Attachment, board: Board) -> bool:
    """Whether we wrote the file, and writing it anew would lose nothing of the board."""
    as_read = read_again(attachment, parse).drawn.board
    is_ours = attachment.content == _new_text(_glyph_plane(as_read))
    return is_ours and not _list_losses(board, _glyph_plane(board))


def _glyph_plane(board: Board) -> NDArray[np.str_]:
    glyphs = flat.terrain_glyphs(board)
    # The route comes first, so that other markers show over it.
    for name in sorted(board.markers, key=lambda name: name != ROUTE_MARKER):
        if name in MARKER_LETTERS:
            glyphs[Cells(board.markers[name]).indices] = MARKER_LETTERS[name]
    return glyphs


def _new_text(glyphs: NDArray[np.str_]) -> bytes:
    return b"".join(row.view(f"U{len(row)}").item().encode() + b"\n" for row in glyphs)


def _list_losses(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    return [
        *_lost_terrain(board, glyphs),
        *name_loss("the markers", _lost_markers(board, glyphs)),
        *lost_structure(Scene(board), keeps_attributes=_kept_attributes(board, glyphs)),
    ]


def _lost_terrain(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    hidden, reshaped = [], []
    for name, masks in board.layers().items():
        present = masks != 0
        if name not in STANDARD_TERRAINS or (glyphs[present] != board.terrains[name].glyph).any():
            hidden.append(name)
        elif board.terrains[name].kind == "line" or not np.array_equal(
            masks, area_masks(board.grid, present, edges_continue=False)
        ):
            reshaped.append(name)
    own = [each.name for each in board.own_terrains if each.kind != "side"]
    redefined = [name for name in own if name in board.layers() and name not in hidden]
    return [
        *name_loss("some or all of the", hidden),
        *name_loss("the masks of", reshaped),
        *name_loss("your own rules and look for", redefined),
    ]


def _lost_markers(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    return [
        name
        for name, cells in board.markers.items()
        if name != ROUTE_MARKER
        and (glyphs[Cells(cells).indices] != MARKER_LETTERS.get(name, "")).any()
    ]


def _kept_attributes(board: Board, glyphs: NDArray[np.str_]) -> list[str]:
    costs = flat.own_costs(board)
    if costs is None or not np.char.isdigit(glyphs[costs != 1]).all():
        return []
    return [ENTRY_COST]
