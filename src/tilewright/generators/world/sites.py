"""Things to find on a finished world: ruins, lairs, shrines and the entrances of dungeons."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from tilewright.board import Board, Place, markers
from tilewright.board.queries import has_tag, has_terrain
from tilewright.board.terrain import OPEN, ROAD
from tilewright.errors import InputError, Option, count_of
from tilewright.generators.flat_grid import FAR, ONE, FlatGrid, Numbers, best_first
from tilewright.generators.themes import level_title, standard_theme
from tilewright.generators.world.countries import Countries
from tilewright.generators.world.names import Namer, Names, table
from tilewright.grid import Flags
from tilewright.rng import Rng
from tilewright.routing import Router

# No two sites lie within this many steps, however many are asked for.
CLOSEST = 1
# One site in this many is a dungeon, and one in about this many of those that can be is secret.
SITES_PER_DUNGEON, SITES_PER_SECRET = 3, 3
DUNGEON_SEEDS, TITLE_TRIES = 100_000, 20


class SiteKind(NamedTuple):
    """A row of tables/sites.toml, which explains the fields."""

    icon: str
    notes: list[str]
    on: Sequence[str] = ()
    beside: Sequence[str] = ()
    from_town: Sequence[int] = (3,)
    names: Sequence[str] = ()
    theme: str = ""
    may_be_secret: bool = True


class SiteGround(NamedTuple):
    """A finished world's public part, and the hexes where the sketch hides something."""

    flat: FlatGrid
    board: Board
    is_hidden: Flags


def make_sites(
    ground: SiteGround,
    count: int,
    countries: Countries,
    names: Names,
    rng: Rng,
) -> Iterator[Place]:
    """They change nothing else on the map, so that the ground gives no secret one away."""
    rows = table("sites")
    kinds = [SiteKind(**row) for row in rows["kinds"]]
    ordering, words = rng.stage("kinds"), rng.stage("words")
    dungeons = ordering.shuffled([kind for kind in kinds if kind.theme])
    others = ordering.shuffled([kind for kind in kinds if not kind.theme])
    spots = _spots(ground, dungeons, others, count, rng.stage("spots"))
    unused: dict[int, list[str]] = defaultdict(list)

    def next_line(lines: Sequence[str]) -> str:
        """No line comes twice until all have been used."""
        unused[id(lines)] = unused[id(lines)] or words.shuffled(lines)
        return unused[id(lines)].pop()

    concealable = words.shuffled([node for node, kind in spots if kind.may_be_secret])
    secrets = set(concealable[: (len(concealable) + 1) // SITES_PER_SECRET])
    for node, kind in spots:
        paragraphs = [f"{next_line(kind.notes)} {next_line(rows['twists'])}"]
        if node in secrets:
            paragraphs.append(next_line(rows["concealments"]))
        name = names.own("sites")
        if kind.theme:
            seed, title = _dungeon(kind.theme, names, countries.at(node).namer, words)
            name = name or title
            paragraphs.append(rows["command"].format(theme=kind.theme, seed=seed))
        name = name or countries.at(node).namer.feature(next_line(kind.names))
        note = "\n\n".join(paragraphs)
        yield Place(ground.flat.cell(node), name, icon=kind.icon, note=note, secret=node in secrets)


def _dungeon(theme: str, names: Names, namer: Namer, rng: Rng) -> tuple[int, str]:
    """A seed, and the title of the level that it gives."""
    for _ in range(TITLE_TRIES):
        seed = rng.below(DUNGEON_SEEDS)
        if (title := level_title(standard_theme(theme), seed)) not in names.given:
            names.given.add(title)
            return seed, title
    return seed, namer.feature(title + " of {}")


def _spots(
    ground: SiteGround,
    dungeons: list[SiteKind],
    others: list[SiteKind],
    count: int,
    rng: Rng,
) -> list[tuple[int, SiteKind]]:
    """The kinds take turns to pick a hex, as far from the other sites as their number allows."""
    flat, board, is_hidden = ground
    is_free, to_town = _free_ground(flat, board), flat.steps_from(has_tag(board, "town").ravel())
    shuffled = best_first(flat.white_noise(rng, ONE), is_free)
    fitting = [
        [(kind, shuffled[_suits(flat, board, kind, to_town)[shuffled]].tolist()) for kind in group]
        for group in (dungeons, others)
    ]
    spacing = max(CLOSEST, math.isqrt(int(is_free.sum()) // count) * 4 // 5)
    while True:
        is_crowded, spots = is_hidden.copy(), list[tuple[int, SiteKind]]()
        for place in board.places:
            is_crowded[flat.nearby(flat.node(place.cell), spacing)] = True
        dungeon_picks, other_picks = (_picks_in_turn(group, is_crowded) for group in fitting)
        for number in range(count):
            is_dungeon = number % SITES_PER_DUNGEON == 0
            queues = (dungeon_picks, other_picks) if is_dungeon else (other_picks, dungeon_picks)
            if (spot := next(queues[0], None) or next(queues[1], None)) is None:
                break
            spots.append(spot)
            is_crowded[flat.nearby(spot[0], spacing)] = True
        if len(spots) == count:
            return spots
        if spacing == CLOSEST:
            raise InputError(
                f"This world is too small for {count_of(count, 'site')}: it has room for "
                f"{len(spots):,}. Ask for fewer ",
                Option("sites"),
                ", more rows and cols, or less water.",
            )
        spacing = max(CLOSEST, spacing * 7 // 8)


def _picks_in_turn(
    fitting: list[tuple[SiteKind, list[int]]], is_crowded: Flags
) -> Iterator[tuple[int, SiteKind]]:
    """Each kind's next hex that is not crowded by then, until no kind has one."""
    queues = deque((kind, iter(nodes)) for kind, nodes in fitting)
    while queues:
        kind, nodes = queue = queues.popleft()
        if (node := next(filterfalse(is_crowded.data.__getitem__, nodes), None)) is not None:
            queues.append(queue)
            yield node, kind


def _free_ground(flat: FlatGrid, board: Board) -> Flags:
    """Empty land that can be walked to from a town or the start."""
    regions = Router(board).regions().ravel()
    is_marked = board.has_attribute(markers.NAME).ravel().copy()
    is_marked[[flat.node(cell) for cells in board.markers.values() for cell in cells]] = True
    is_in_use = has_terrain(
        board,
        lambda each: (
            each.impassable
            or each.art == "croplands"
            or not each.tags.isdisjoint(("built", "water"))
            or (each.kind == "line" and "track" not in each.tags)
        ),
    ).ravel()
    origins = (
        board.markers.get(name, ()) for name in (markers.TOWN_MARKER, *markers.START_MARKERS)
    )
    is_reached = np.isin(regions, [regions[flat.node(cell)] for cells in origins for cell in cells])
    is_reached &= regions > 0
    is_free: Flags = is_reached & ~(is_marked | is_in_use | flat.is_edge)
    return is_free


def _suits(flat: FlatGrid, board: Board, kind: SiteKind, to_town: Numbers) -> Flags:
    def has(arts: Sequence[str]) -> Flags:
        is_there = has_terrain(board, lambda terrain: terrain.art in arts)
        if OPEN in arts:
            is_there |= ~has_terrain(
                board, lambda terrain: terrain.kind == "area" and bool(terrain.tags)
            )
        return is_there.ravel()

    nearest, farthest, *_ = *kind.from_town, FAR
    is_suited = has(kind.on) & (to_town >= nearest) & (to_town <= farthest)
    if kind.beside:
        is_suited &= flat.dilate(has(kind.beside))
    return is_suited if ROAD in kind.on else is_suited & ~has_tag(board, "track").ravel()
