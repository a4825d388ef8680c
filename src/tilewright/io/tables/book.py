"""Which sheets a workbook gets."""

from collections.abc import Iterable
from itertools import count

from tilewright.io.drawn.settings import setting_rows
from tilewright.io.drawn.symbols import WALL_WORD
from tilewright.io.drawn.writing.words import describe
from tilewright.io.tables.live import TypedWalls, live_tables
from tilewright.io.tables.maps import map_table, settings_table
from tilewright.io.tables.results import heat_name, heat_table, steps_table
from tilewright.io.tables.table import Table, check_on_sheet, place_of
from tilewright.io.worksheets.maps import LIVE, MAP_SHEET, QUEUE, SETTINGS_SHEET, STEPS
from tilewright.scene import Scene


def new_tables(scene: Scene, *, is_live: bool) -> list[Table]:
    """All the sheets of a new workbook: the map, any results, and the settings."""
    board, window = scene.board, place_of(scene.board)
    check_on_sheet(window, board)
    followed = TypedWalls(MAP_SHEET, window, describe(board) == WALL_WORD) if is_live else None
    settings = settings_table(SETTINGS_SHEET, setting_rows(board, window))
    return [map_table(board), *result_tables(scene, (), followed), settings]


def result_tables(scene: Scene, taken: Iterable[str], followed: TypedWalls | None) -> list[Table]:
    """`taken` are the names of the other sheets. With walls to follow, there is a live sheet."""
    suffix, tables = free_suffix((heat_name(scene), STEPS, LIVE, QUEUE), taken), []
    if scene.has_search:
        check_on_sheet(place_of(scene.board), scene.board)
        tables.append(heat_table(scene, heat_name(scene) + suffix))
    if scene.routes or scene.wave is not None:
        tables.append(steps_table(scene, STEPS + suffix))
    if followed is not None:
        tables += live_tables(scene, LIVE + suffix, QUEUE + suffix, followed)
    return tables


def free_suffix(names: tuple[str, ...], taken: Iterable[str]) -> str:
    """Nothing, or the first number that makes all the names new."""
    in_use = {name.casefold() for name in taken}
    suffixes = ("" if number == 1 else f" {number}" for number in count(1))
    return next(end for end in suffixes if all((n + end).casefold() not in in_use for n in names))
