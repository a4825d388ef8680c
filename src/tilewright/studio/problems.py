"""What `tw.check` finds, in the words of the page."""

from tilewright import api
from tilewright.board import Board, markers
from tilewright.board.queries import numbered_rooms
from tilewright.checking import Fault
from tilewright.errors import InputError
from tilewright.grid import Cell
from tilewright.scene.players import players_view, secret_ways
from tilewright.studio.messages import Json

MAX_PROBLEMS = 200
# By the fault's kind. Any other is shown in its own message.
WORDS = {
    "area-mask": "The ground here does not join its neighbors. Paint over it.",
    "one-sided-link": "A road or a river here leads to a cell where it breaks off. Draw it again.",
    "blocked-marker": "The {marker} lies where no one can stand. Move it.",
    "unreachable-goal": "No way leads from the start to this goal.",
    "cut-off-room": "{room} cannot be reached. Dig a corridor to it.",
    "idle-lock": "There is a way around lock {lock}, so it keeps no one out.",
    "missing-key": "Lock {lock} has no key. With the Lock tool, click where it lies.",
    "key-behind-lock": "Key {lock} cannot be reached while its door is locked. Move it.",
}
NO_ENTRANCE = "A secret way divides the map. Put the marker Start where the players come in."


def find_problems(board: Board) -> list[Json]:
    found = [(each.cell, _in_words(board, each)) for each in api.check(board)[:MAX_PROBLEMS]]
    if (is_way := secret_ways(board)).any() and not markers.first_of(
        markers.START_MARKERS, board.markers
    ):
        try:
            players_view(board)
        except InputError:
            found.append((Cell(*divmod(int(is_way.argmax()), board.grid.cols)), NO_ENTRANCE))
    return [{"cell": cell, "words": words} for cell, words in found]


def _in_words(board: Board, fault: Fault) -> str:
    if fault.kind not in WORDS:
        return fault.message
    here = board.tile(fault.cell).markers
    ends = (*markers.START_MARKERS, *markers.GOAL_MARKERS)
    rooms = enumerate(numbered_rooms(board) if fault.kind == "cut-off-room" else (), start=1)
    named = (room.name or f"Room {n}" for n, room in rooms if room.cells[0] == fault.cell)
    return WORDS[fault.kind].format(
        marker=markers.first_of(ends, here),
        room=next(named, "This room"),
        lock=next(filter(markers.is_key_or_lock, here), "").partition(":")[2],
    )
