"""One line on what was taken as what."""

from collections.abc import Iterable, Mapping

from tilewright.board.markers import GOAL_MARKERS, START_MARKERS
from tilewright.errors import MOST_NAMES_LISTED, listing, quote
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.legend import BORDER_NAME, SHAPES_NAME, Legend
from tilewright.io.drawn.symbols import FLOOR, WALL, Meaning


def meanings_in_words(ledger: Ledger, fences: list[str], given: Mapping[str, str]) -> str:
    """`fences` name the lines that are walls, and `given` are the addresses of named ends."""
    groups: dict[str, list[str]] = {"wall": list(fences), "floor": [], "terrain": []}
    marked: dict[tuple[str, str], list[int]] = {}
    costs = []
    for index in ledger.counts:
        meaning, cause = ledger.meanings[index], ledger.causes[index]
        if meaning.markers:
            role = _role(meaning)
            if " " in cause:  # a whole description
                cause = role if role in meaning.markers else meaning.markers[0]
            marked.setdefault((role, cause), []).append(index)
        elif meaning.cost is not None:
            costs.append(meaning.cost)
        elif meaning in (WALL, FLOOR):
            name = f"fill {cause}" if cause == ledger.fill(index) and cause[0] == "#" else cause
            groups["wall" if meaning == WALL else "floor"].append(name)
        else:
            names = [name for name, _ in meaning.terrains]
            is_named = any(name in cause.lower().replace(" ", "_") for name in names)
            groups["terrain"] += names if is_named else [f"{cause} ({' '.join(names)})"]
    groups |= {"start": [], "goal": [], "markers": []}
    for (role, cause), indices in marked.items():
        if len(groups[role]) <= MOST_NAMES_LISTED:
            count = ledger.size(indices)
            place = f"×{count:,}" if count > 1 else f"at {ledger.sheet.first_address(indices)}"
            groups[role].append(place if cause == role else f"{cause} {place}")
    groups |= {role: [f"at {address}"] for role, address in given.items()}
    parts = [f"{group} {listing(names)}" for group, names in groups.items() if names]
    if costs:
        parts.append(f"entry costs {min(costs):g} to {max(costs):g}")
    return "; ".join(["no walls"] * (not groups["wall"] and not groups["terrain"]) + parts)


def unused_in_words(ledger: Ledger, symbols: Iterable[str]) -> str:
    """The legend's symbols that are nowhere on the map, and so may be mistyped."""
    unused = []
    for symbol in symbols:
        alone = Legend({symbol: "wall"}, "square")
        is_border = symbol.startswith(BORDER_NAME) and ledger.sheet.borders is not None
        if not (is_border or symbol == SHAPES_NAME) and not any(
            alone.get(ledger.text(index)) or alone.of_fill(ledger.fill(index))
            for index in ledger.counts
        ):
            unused.append(quote(symbol))
    return f"no cell has {listing(unused)}" * bool(unused)


def _role(meaning: Meaning) -> str:
    for role, names in (("start", START_MARKERS), ("goal", GOAL_MARKERS)):
        if any(name in names for name in meaning.markers):
            return role
    return "markers"
