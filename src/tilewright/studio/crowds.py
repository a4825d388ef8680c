"""Plans and gatherings for the page to play."""

from tilewright import api
from tilewright.board import Board
from tilewright.drawing import Scene, captions
from tilewright.drawing.palette import UNIT_COLORS
from tilewright.errors import InputError
from tilewright.routing import Router
from tilewright.routing.crowds import ends
from tilewright.routing.crowds.moves import Gathering, Moves, Plan
from tilewright.studio.painter import Frame

KINDS = (Plan.kind, Gathering.kind)
# They are worked out again after every stroke, so they get less than the usual effort.
EFFORT, IMPROVING = 0.05, 0.02
MOST_TICKS = 5000
MOST_PLACES_SENT = 2**22


def saved_moves(board: Board) -> Moves | None:
    """Those that the board's file came with."""
    moves = board.source and board.source.moves
    return moves if isinstance(moves, Moves) else None


def moves_on(board: Board, router: Router, kind: str, units: int) -> Moves:
    """The file's own, until the map is edited. `units` are scattered on a map that has none."""
    saved = saved_moves(board)
    if saved is not None and saved.kind == kind and board.unchanged_source:
        return saved
    if kind == Gathering.kind:
        return api.gather(board, movement=router.movement, ticks=MOST_TICKS)
    starts, goals = (
        (saved.starts, saved.goals) if isinstance(saved, Plan) else ends.marked_ends(board)
    )
    if saved is None and not len(starts) == len(goals) > 1:
        starts, goals = ends.scattered_ends(router, units, seed=0)
    return api.plan(router, starts, goals, effort=EFFORT, improve=IMPROVING)


def words_for(board: Board, moves: Moves) -> str:
    if (moves.ticks + 1) * moves.units > MOST_PLACES_SENT:
        raise InputError(
            f"The studio plays up to {MOST_PLACES_SENT:,} ticks times units. Use fewer units."
        )
    scene = Scene(board, moves=moves)
    more = captions.delay(moves) if isinstance(moves, Plan) else ""
    more = captions.shortfall(scene, moves) if isinstance(moves, Gathering) else more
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
