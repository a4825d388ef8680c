"""Movement rules as plain data, and the presets."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType

from tilewright.board import IMPASSABLE, OPEN, STANDARD_TERRAINS, Board, Terrain
from tilewright.board.entry_costs import HIGHEST_COST, LOWEST_COST
from tilewright.board.terrain import WALL, tagged
from tilewright.errors import (
    InputError,
    nearest_name,
    quote,
    real_number,
    require_choice,
    unknown_name,
    whole_number,
)

DIAGONAL_RULES = ("clear", "corner", "always", "never")
ZONE_RULES = ("dearer", "stop", "no-sliding")
LARGEST_SIZE = 16
# The lowest and the highest value of each cost of a movement, or of each in a table of costs.
COST_RANGES = {
    "terrain_costs": (-HIGHEST_COST, math.inf),
    "attribute_costs": (0, HIGHEST_COST),
    "link_costs": (LOWEST_COST, HIGHEST_COST),
    "diagonal_cost": (1e-6, 1e6),
    **dict.fromkeys(("base_cost", "cap"), (LOWEST_COST, math.inf)),
    **dict.fromkeys(("climb_cost", "descent_cost", "zone_cost"), (0, HIGHEST_COST)),
    **dict.fromkeys(("steepest_climb", "furniture_cost"), (0, math.inf)),
    **dict.fromkeys(("other_terrain_cost", "secret_corridor_cost"), (0, math.inf)),
}


class CostTable(Mapping[str, float]):
    """An immutable table of costs by name, so that a movement can be hashed."""

    def __init__(self, costs: Mapping[str, float]) -> None:
        self._costs = dict(costs)

    def __getitem__(self, name: str) -> float:
        return self._costs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __hash__(self) -> int:
        return hash(frozenset(self._costs.items()))

    def __repr__(self) -> str:
        return repr(self._costs)


@dataclass(frozen=True, kw_only=True)
class Movement:
    """The rules of a step. The defaults are those of "standard". `name` is for messages.

    A step costs `base_cost`, plus the entered cell's `attribute_costs`, `terrain_costs` (or
    `other_terrain_cost` for those not listed), `furniture_cost` and `secret_corridor_cost`, up to
    `cap`. Along a link such as a road it costs at most its `link_costs`. A cell with none of the
    terrains of `only_on` is impassable. A unit of a greater `size` covers several cells.

    On squares, `diagonals` is "clear", "corner", "always" or "never", and `diagonal_cost`
    multiplies such a step. `climb_cost` and `descent_cost` are added for each unit of the
    `height_attribute`, and a rise past `steepest_climb` is impassable. Beside an enemy, `zones` is
    "dearer" by `zone_cost`, "stop" or "no-sliding".

    >>> scout = Movement(terrain_costs={"forest": 0, "marsh": math.inf}, diagonals="never")
    >>> scout.terrain_costs["forest"]
    0.0
    """

    diagonals: str = "clear"
    diagonal_cost: float = math.sqrt(2)
    size: int = 1

    base_cost: float = 1
    terrain_costs: Mapping[str, float] = CostTable({})
    other_terrain_cost: float | None = None
    attribute_costs: Mapping[str, float] = CostTable({})
    cap: float = math.inf
    only_on: tuple[str, ...] = ()
    link_costs: Mapping[str, float] = CostTable({"road": 1})
    furniture_cost: float = math.inf
    secret_corridor_cost: float | None = None

    height_attribute: str = "height"
    climb_cost: float = 0
    descent_cost: float = 0
    steepest_climb: float = math.inf

    zones: str = "dearer"
    zone_cost: float = 2

    name: str = field(default="custom", compare=False)

    def __post_init__(self) -> None:
        require_choice("diagonal rule", self.diagonals, DIAGONAL_RULES)
        require_choice("zone rule", self.zones, ZONE_RULES)
        if whole_number("size", self.size, least=1) > LARGEST_SIZE:
            raise InputError(f"size cannot be {self.size}: give 1 to {LARGEST_SIZE}.")
        only_on = (self.only_on,) if isinstance(self.only_on, str) else self.only_on
        if not isinstance(only_on, tuple | list | set | frozenset):
            raise InputError(f"only_on must list terrains' names, not {quote(only_on)}.")
        if not isinstance(self.height_attribute, str):
            raise InputError(
                f"height_attribute must be a name, not {quote(self.height_attribute)}."
            )
        object.__setattr__(self, "size", int(self.size))
        object.__setattr__(self, "only_on", tuple(sorted(map(str, only_on))))
        for key, bounds in COST_RANGES.items():
            value, default = getattr(self, key), getattr(Movement, key)
            if value is not None or default is not None:
                read = _read_table if isinstance(default, CostTable) else _read_cost
                object.__setattr__(self, key, read(key, value, *bounds))
        self._refuse_free_steps()
        if self.cap < self.base_cost < math.inf:
            raise InputError(
                f"The cap of {self.cap:g} is below the base_cost of {self.base_cost:g}, so all "
                "ground would cost the same: raise the cap."
            )

    def _refuse_free_steps(self) -> None:
        bonuses = {name: cost for name, cost in self.terrain_costs.items() if cost < 0}
        least = self.base_cost + sum(bonuses.values())
        if least <= 0:
            raise InputError(
                f"terrain_costs {bonuses} can bring a step's cost down to {least:g}, and it must "
                f"stay above 0: raise base_cost from {self.base_cost:g}, or make the bonus smaller."
            )

    def extra_cost(self, terrain: Terrain) -> float:
        """What a terrain adds to this mover's step."""
        usual = terrain.cost if self.other_terrain_cost is None else self.other_terrain_cost
        is_thin_wall = terrain.kind == "side" and terrain.is_barrier
        if is_thin_wall and self.terrain_costs.get(WALL) == math.inf:
            usual = math.inf  # what a wall in a cell stops, one between cells stops too
        return self.terrain_costs.get(cost_entry(self, terrain), usual)


def cost_entry(movement: Movement, terrain: Terrain) -> str:
    """The name under which `terrain_costs` prices a terrain: its own, or the one that it is like.

    A cost of its own comes before the latter, unless that shuts this mover out of passable ground.
    """
    if terrain.name in movement.terrain_costs or terrain.like not in movement.terrain_costs:
        return terrain.name
    model = STANDARD_TERRAINS[terrain.like]
    shuts_out = movement.terrain_costs[model.name] == math.inf and not model.impassable
    return model.name if shuts_out or terrain.cost == model.cost else terrain.name


def is_allowed_on(movement: Movement, terrain: Terrain) -> bool:
    """Whether `only_on` lists a terrain, or the one that it is like."""
    return terrain.name in movement.only_on or terrain.like in movement.only_on


def link_cost(movement: Movement, terrain: Terrain) -> float | None:
    """The mover's own cost along a terrain's links, if it has one, as on a road."""
    costs = movement.link_costs
    if terrain.kind != "line":
        return None
    if terrain.name in costs or terrain.like not in costs:
        return costs.get(terrain.name)
    extra = terrain.cost - STANDARD_TERRAINS[terrain.like].cost  # as on a muddy track
    return None if terrain.impassable else costs[terrain.like] + max(extra, 0)


def depends_on_height(movement: Movement) -> bool:
    return bool(movement.climb_cost or movement.descent_cost) or movement.steepest_climb < math.inf


def follows_links(movement: Movement, terrain: Terrain) -> bool:
    """Whether the mover has a cost of its own along this terrain's links, as on a road."""
    return link_cost(movement, terrain) is not None


def check_terrain_names(movement: Movement, known: Mapping[str, Terrain]) -> None:
    """Refuse a terrain's name that the map does not know, as it is most likely misspelled."""
    areas_and_lines = [name for name, terrain in known.items() if terrain.kind != "side"]
    # A board may define its own road as an area, which then has no links to follow.
    usable = (*known.values(), *STANDARD_TERRAINS.values())
    lines = list({terrain.name: None for terrain in usable if terrain.kind == "line"})
    for key, what, choices in (
        ("terrain_costs", "terrain", [name for name in known if name != OPEN]),
        ("only_on", "area or line terrain", areas_and_lines),
        ("link_costs", "line terrain", lines),
    ):
        for name in getattr(movement, key):
            if name not in choices:
                hint = " Open ground costs base_cost." if name == OPEN else ""
                error = unknown_name(what, name, choices)
                raise InputError(f"In {key} of the movement {movement.name}: {error}{hint}")


def check_attribute_names(movement: Movement, board: Board) -> None:
    """Refuse a misspelled attribute. One that the board simply lacks counts as 0."""
    present = board.attribute_names  # read once, as another thread may be editing
    names = list(movement.attribute_costs)
    if depends_on_height(movement):
        names.append(movement.height_attribute)
    for name in names:
        if name not in present and (nearest := nearest_name(name, present)):
            raise InputError(
                f"The movement {movement.name} reads the attribute {name!r}, which no cell "
                f"has. Did you mean {nearest!r}? If not, set it to 0 on any cell."
            )


def _read_cost(key: str, value: object, lowest: float, highest: float) -> float:
    if isinstance(value, str) and value != "impassable":
        raise InputError(
            f'{key} must be a number, not {quote(value)}. Write "impassable" for no way in, '
            "or inf for no limit."
        )
    cost = math.inf if isinstance(value, str) else real_number(key, value)
    if not lowest <= cost <= highest or HIGHEST_COST < cost < math.inf:
        least = "more than 0" if lowest == LOWEST_COST else f"{lowest:g} or more"
        most = f"at most {min(highest, HIGHEST_COST):g}"
        if highest == math.inf:
            most += " or infinity"
        raise InputError(f"{key} cannot be {quote(value)}: give {least}, and {most}.")
    return cost


def _read_table(key: str, table: object, lowest: float, highest: float) -> CostTable:
    if not isinstance(table, Mapping):
        raise InputError(f"{key} must map names to costs, not be {quote(table)}.")
    return CostTable(
        {str(name): _read_cost(f"{key}.{name}", table[name], lowest, highest) for name in table}
    )


MovementLike = str | os.PathLike[str] | Movement

_WALLS = dict.fromkeys(tagged("wall"), IMPASSABLE)
_BARRED_DOORS = dict.fromkeys(tagged("locked") + tagged("secret"), IMPASSABLE)

_PRESETS = (
    Movement(name="standard"),
    Movement(name="walker", terrain_costs=_BARRED_DOORS),
    Movement(name="king", diagonals="always", diagonal_cost=1),
    Movement(
        name="foot", cap=3, terrain_costs={"hills": 1, "marsh": 2, "rocky": 1, "escarpment": 2}
    ),
    Movement(name="motorized", base_cost=2, cap=6),
    Movement(
        name="amphibious",
        base_cost=2,
        cap=6,
        terrain_costs={"river": 0, "side_river": 0, "super_river": 2},
    ),
    Movement(
        name="ship", only_on=("water",), other_terrain_cost=0, terrain_costs=_WALLS, link_costs={}
    ),
    Movement(
        name="flyer", other_terrain_cost=0, terrain_costs=_WALLS, link_costs={}, furniture_cost=0
    ),
    # A diagonal track needs no room beside it.
    Movement(name="train", base_cost=IMPASSABLE, link_costs={"rail": 1}, diagonals="always"),
)

MOVEMENTS: Mapping[str, Movement] = MappingProxyType({preset.name: preset for preset in _PRESETS})


def usual_movement(source: object, preset: str = "standard") -> Movement:
    """The preset, but with no diagonals in a maze file whose walls lie between its cells."""
    if isinstance(source, Board) and source.four_way:
        return replace(MOVEMENTS[preset], diagonals="never", name="four-way")
    return MOVEMENTS[preset]


def read_movement(movement: MovementLike) -> Movement:
    """Accept a Movement, the name of a preset, or the path of a TOML file."""
    if isinstance(movement, Movement):
        return movement
    if isinstance(movement, os.PathLike) or str(movement).lower().endswith(".toml"):
        from tilewright.routing.movement_file import load_movement  # msgspec is slow to import

        return load_movement(movement)
    require_choice("movement", movement, MOVEMENTS)
    return MOVEMENTS[movement]
