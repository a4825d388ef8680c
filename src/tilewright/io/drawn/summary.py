"""The line that tells the user how their drawing was understood."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from tilewright.board import Board
from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.errors import MAX_NAMES_LISTED, InputError, Message, join_clauses, listing, quote
from tilewright.grid import Window
from tilewright.io.drawn.assignments import Assignments
from tilewright.io.drawn.legend import BLANK_NAME, BORDER_NAME, SHAPES_NAME, Legend
from tilewright.io.drawn.sheet import BORDER_NAMES, range_name
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning
from tilewright.io.format import ReadOptions


def summarize(
    board: Board,
    state: Assignments,
    window: Window,
    options: ReadOptions,
    lines: list[str],
    remarks: list[str],
    blank: str = BLANK_NAME,
) -> Message:
    """`lines` name whatever was read as walls between cells, and `blank` the empty cells."""
    subject = range_name(window)
    if board.grid.is_hex:
        subject += f" as {board.grid.layout} hexes"
    if options.sheet is not None:
        subject += f" of sheet {quote(options.sheet)}"
    parts = [*_list_meanings(state, lines, blank, _name_endpoints(board, options)), *remarks]
    if lines:
        parts.append("walls lie between cells, so moves are four-way by default")
    if unused := [quote(symbol) for symbol in options.legend if not _is_used(state, symbol)]:
        parts.append(f"no cell has {listing(unused)}")
    return Message(f"read {subject} with ", join_clauses(parts))


def left_out_remark(names: Sequence[str]) -> str:
    return f"left out {listing(names)}" if names else ""


def border_names(weights: list[int]) -> list[str]:
    return [f"{BORDER_NAMES[weight]} borders" for weight in weights]


def _name_endpoints(board: Board, options: ReadOptions) -> dict[str, str]:
    addresses = {}
    for role, address in (("start", options.start), ("goal", options.goal)):
        if address is not None:
            with suppress(InputError):  # the search that uses it will say what is wrong with it
                addresses[role] = board._addresses.short_name(board.cell(address))
    return addresses


def _list_meanings(
    state: Assignments, lines: list[str], blank: str, named: Mapping[str, str]
) -> list[str]:
    groups: dict[str, list[str]] = {"wall": list(lines), "floor": [], "terrain": []}
    marked: dict[tuple[str, str], list[int]] = {}
    costs = []
    for index in state.counts:
        meaning, cause = state.meanings[index], state.causes[index]
        cause = blank if cause == BLANK_NAME else cause
        if meaning.markers:
            role = _role_of(meaning)
            if " " in cause:  # a description in several words
                cause = role if role in meaning.markers else meaning.markers[0]
            marked.setdefault((role, cause), []).append(index)
        elif meaning.cost is not None:
            costs.append(meaning.cost)
        elif meaning in (WALL, FLOOR):
            name = f"fill {cause}" if cause == state.fill(index) and cause[0] == "#" else cause
            groups["wall" if meaning == WALL else "floor"].append(name)
        else:
            names = [name for name, _ in meaning.terrains]
            is_named = any(name in cause.lower().replace(" ", "_") for name in names)
            groups["terrain"] += names if is_named else [f"{cause} ({' '.join(names)})"]
    groups |= {"start": [], "goal": [], "markers": []}
    for (role, cause), indices in marked.items():
        if len(groups[role]) <= MAX_NAMES_LISTED:
            count = state.cell_count(indices)
            place = f"×{count:,}" if count > 1 else f"at {state.sheet.first_address(indices)}"
            groups[role].append(place if cause == role else f"{cause} {place}")
    groups |= {role: [f"at {address}"] for role, address in named.items()}
    parts = [] if groups["wall"] or groups["terrain"] else ["no walls"]
    parts += [f"{group} {listing(names)}" for group, names in groups.items() if names]
    if costs:
        parts.append(f"entry costs {min(costs):g} to {max(costs):g}")
    return parts


def _role_of(meaning: Meaning) -> str:
    if meaning.marks(START_MARKERS):
        return "start"
    return "goal" if meaning.marks(GOAL_MARKERS) else "markers"


def _is_used(state: Assignments, symbol: str) -> bool:
    """A symbol of the legend that is nowhere on the map may be mistyped."""
    if symbol == SHAPES_NAME or (symbol.startswith(BORDER_NAME) and state.sheet.borders):
        return True
    alone = Legend({symbol: "wall"}, "square")
    return any(alone.get(state.text(i)) or alone.of_fill(state.fill(i)) for i in state.counts)
