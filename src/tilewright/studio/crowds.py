"""Plans and gatherings for the page to play."""

from tilewright import api
from tilewright.board import Board
from tilewright.board.markers import STOCK
from tilewright.errors import InputError
from tilewright.routing import MOVEMENTS, Router
from tilewright.routing.crowds import ends
from tilewright.routing.crowds.moves import Gathering, Moves, Plan
from tilewright.scene import Scene, captions
from tilewright.scene.palette import UNIT_COLORS
from tilewright.studio.messages import Json
from tilewright.studio.painter import Frame

KINDS = (Plan.kind, Gathering.kind)
# They are worked out again after every stroke, so they get less than the usual effort.
EFFORT, IMPROVING = 0.05, 0.02
MOST_TICKS = 5000
UNITS_LISTED = 24
MOST_PLACES_SENT = 2**22


def saved_moves(board: Board) -> Moves | None:
    """Those that the board's file came with."""
    moves = board.source and board.source.moves
    return moves if isinstance(moves, Moves) else None


def moves_on(board: Board, router: Router, kind: str, units: int) -> Moves:
    """The file's own, until the map or the question changes."""
    saved = saved_moves(board)
    if saved is not None and board.unchanged_source and _is_asked_for(saved, router, kind, units):
        return saved
    if kind == Gathering.kind:
        board = _stocked_as(saved, board) if isinstance(saved, Gathering) else board
        return api.gather(board, movement=router.movement, ticks=MOST_TICKS)
    starts, goals = ends.marked_ends(board)
    if isinstance(saved, Plan) and saved.units == units:
        starts, goals = saved.starts, saved.goals
    elif not len(starts) == len(goals) > 1:  # one pair is the route's
        starts, goals = ends.scattered_ends(router, units, seed=0)
    return api.plan(router, starts, goals, effort=EFFORT, improve=IMPROVING)


def _is_asked_for(saved: Moves, router: Router, kind: str, units: int) -> bool:
    asked, own = router.movement, saved.movement
    is_same_mover = asked.diagonals == own.diagonals and (
        asked.name == own.name or own.name not in MOVEMENTS
    )
    return saved.kind == kind and is_same_mover and (kind != Plan.kind or saved.units == units)


def _stocked_as(saved: Gathering, board: Board) -> Board:
    """A copy whose resources have the loads that they began with, unless they name their own."""
    stocked = board.copy()
    with stocked.edit() as edit:
        for cell, loads in saved.stock_at(-1).items():
            if not board.has_attribute(STOCK)[cell]:
                edit.set_attribute(STOCK, cell, loads)
    return stocked


def settings_of(board: Board) -> Json | None:
    """How the page's form would have made the saved moves."""
    saved = saved_moves(board)
    if saved is None:
        return None
    rules = saved.movement
    return {
        "shown": saved.kind,
        "movement": rules.name if rules.name in MOVEMENTS else "standard",
        "diagonals": rules.diagonals,
        "points": saved.units,
    }


def words_for(board: Board, moves: Moves) -> str:
    if (moves.ticks + 1) * moves.units > MOST_PLACES_SENT:
        raise InputError(
            f"The studio plays up to {MOST_PLACES_SENT:,} ticks times units. Use fewer units."
        )
    scene = Scene(board, moves=moves)
    more = captions.delay(moves) if isinstance(moves, Plan) else ""
    if isinstance(moves, Gathering):
        loads = ", ".join(map(str, moves.deliveries[:UNITS_LISTED]))
        more = f"By unit: {loads}{', ..' * (moves.units > UNITS_LISTED)}. "
        more += captions.shortfall(scene, moves)
    return f"{captions.title(scene)}. {more}".strip()


def frame_of(moves: Moves | None) -> Frame:
    if moves is None:
        return Frame({"type": "moves", "units": 0})
    heading = {
        "type": "moves",
        "kind": moves.kind,
        "units": moves.units,
        "ticks": moves.ticks,
        "size": moves.movement.size,
        "colors": [f"#{bytes(color).hex()}" for color in UNIT_COLORS],
        "doneAt": moves.done_at,
    }
    loads = moves.is_loaded.tobytes() if isinstance(moves, Gathering) else b""
    return Frame(heading, moves.array.astype("<i4").tobytes() + loads)
