"""How a mover steps, as plain data."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tilewright.board import STANDARD_TERRAINS, Board, Terrain
from tilewright.board.costs import HIGHEST_COST, LOWEST_COST
from tilewright.board.terrain import WALL
from tilewright.errors import (
    InputError,
    nearest_name,
    quote,
    real_number,
    require_choice,
    whole_number,
)

DIAGONAL_RULES = ("clear", "corner", "always", "never")
ZONE_RULES = ("dearer", "stop", "no-sliding")
DIAGONAL_COST_RANGE = (1e-6, 1e6)
LARGEST_SIZE = 16


class CostTable(Mapping[str, float]):
    """Costs by name that cannot change, so that a movement can be hashed."""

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
    """The rules of a step. The defaults are those of `standard`.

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
        positive, any_sign = (LOWEST_COST, math.inf), (-HIGHEST_COST, math.inf)
        checked = {
            "size": int(self.size),
            "only_on": tuple(sorted(map(str, only_on))),
            "terrain_costs": _read_table("terrain_costs", self.terrain_costs, *any_sign),
            "attribute_costs": _read_table(
                "attribute_costs", self.attribute_costs, 0, HIGHEST_COST
            ),
            "link_costs": _read_table("link_costs", self.link_costs, LOWEST_COST, HIGHEST_COST),
        }
        ranges = {
            "diagonal_cost": DIAGONAL_COST_RANGE,
            **dict.fromkeys(("base_cost", "cap"), positive),
            **dict.fromkeys(("climb_cost", "descent_cost", "zone_cost"), (0, HIGHEST_COST)),
            **dict.fromkeys(("steepest_climb", "furniture_cost"), (0, math.inf)),
        }
        for key in ("other_terrain_cost", "secret_corridor_cost"):
            if getattr(self, key) is not None:
                ranges[key] = (0, math.inf)
        for key, bounds in ranges.items():
            checked[key] = _read_cost(key, getattr(self, key), *bounds)
        for key, value in checked.items():
            object.__setattr__(self, key, value)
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

    @property
    def heeds_height(self) -> bool:
        return bool(self.climb_cost or self.descent_cost) or self.steepest_climb < math.inf

    def extra_cost(self, terrain: Terrain) -> float:
        """What a terrain adds to this mover's step."""
        usual = terrain.cost if self.other_terrain_cost is None else self.other_terrain_cost
        if (
            self.terrain_costs.get(WALL) == math.inf
            and terrain.kind == "side"
            and terrain.is_barrier
        ):
            usual = math.inf  # what a wall in a cell stops, one between cells stops too
        return self.terrain_costs.get(terrain.name, usual)

    def follows_links_of(self, terrain: Terrain) -> bool:
        return terrain.kind == "line" and terrain.name in self.link_costs

    def check_terrains(self, known: Mapping[str, Terrain]) -> None:
        """Refuse a terrain's name that the map does not know, as it is most likely misspelled."""
        known = dict(known)  # another thread may be defining one
        areas_and_lines = [name for name, terrain in known.items() if terrain.kind != "side"]
        # A board may define its own road as an area, which then has no links to follow.
        usable = (*known.values(), *STANDARD_TERRAINS.values())
        lines = list({terrain.name: None for terrain in usable if terrain.kind == "line"})
        for key, what, choices in (
            ("terrain_costs", "terrain", [name for name in known if name != "open"]),
            ("only_on", "area or line terrain", areas_and_lines),
            ("link_costs", "line terrain", lines),
        ):
            for name in getattr(self, key):
                try:
                    require_choice(what, name, choices)
                except InputError as error:
                    hint = " Open ground costs base_cost." * (name == "open")
                    raise InputError(
                        f"In {key} of the movement {self.name}: {error}{hint}"
                    ) from None

    def check_attributes(self, board: Board) -> None:
        """Refuse a near miss of an attribute's name. One that a board simply lacks counts as 0."""
        present = board.attribute_names  # read once, as another thread may be editing
        for name in [*self.attribute_costs, *[self.height_attribute] * self.heeds_height]:
            if name not in present:
                nearest = nearest_name(name, present)
                if nearest is not None:
                    raise InputError(
                        f"The movement {self.name} reads the attribute {name!r}, which no cell "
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
        most = f"at most {min(highest, HIGHEST_COST):g}{' or infinity' * (highest == math.inf)}"
        raise InputError(f"{key} cannot be {quote(value)}: give {least}, and {most}.")
    return cost


def _read_table(key: str, table: object, lowest: float, highest: float) -> CostTable:
    if not isinstance(table, Mapping):
        raise InputError(f"{key} must map names to costs, not be {quote(table)}.")
    return CostTable(
        {str(name): _read_cost(f"{key}.{name}", table[name], lowest, highest) for name in table}
    )
