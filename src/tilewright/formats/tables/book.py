"""Which sheets a workbook gets."""

from collections.abc import Iterable
from itertools import count

from tilewright.board import Board, Source
from tilewright.drawing import Scene
from tilewright.formats.drawn.describing import describe
from tilewright.formats.drawn.own import LIVE, MAP_SHEET, QUEUE, STEPS
from tilewright.formats.drawn.symbols import WALL_WORD
from tilewright.formats.tables.live import live_tables
from tilewright.formats.tables.maps import map_table, settings_table
from tilewright.formats.tables.results import heat_name, heat_table, steps_table
from tilewright.formats.tables.table import Table, check_on_sheet, place_of


def original_of(scene: Scene, extension: str) -> bytes | None:
    """The user's own workbook, if results can go back into a copy of it."""
    source = scene.board.unchanged_source
    return source.content if source and source.kind == extension and scene.has_search else None


def tables_for(scene: Scene, taken: Iterable[str] | None, *, is_live: bool) -> list[Table]:
    """`taken` are the sheets of the user's workbook, or None if the workbook is new."""
    board = scene.board
    check_on_sheet(place_of(board), board)
    in_use = {name.casefold() for name in taken or ()}
    suffix = next(
        suffix
        for suffix in ("" if number == 1 else f" {number}" for number in count(1))
        if not in_use
        & {f"{name}{suffix}".casefold() for name in (heat_name(scene), STEPS, LIVE, QUEUE)}
    )
    tables = [map_table(board)] if taken is None else []
    if scene.has_search:
        tables.append(heat_table(scene, heat_name(scene) + suffix))
    if scene.routes or scene.wave is not None:
        tables.append(steps_table(scene, STEPS + suffix))
    if is_live:
        drawing = _own_drawing(board) if taken is None else board.source
        assert drawing is not None
        tables += live_tables(scene, LIVE + suffix, QUEUE + suffix, drawing)
    return [*tables, settings_table(board)] if taken is None else tables


def _own_drawing(board: Board) -> Source:
    return Source(sheet=MAP_SHEET, is_typed_wall=describe(Scene(board)) == WALL_WORD)
