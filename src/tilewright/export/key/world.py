"""The key of a world: its countries, towns, places and named features."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright.board import STANDARD_TERRAINS, Board, Place, markers
from tilewright.board.queries import cells_where, has_name_of_cell, has_town, town_ranks
from tilewright.board.secrets import secret_features
from tilewright.export.key.context import KeyContext, bearing, offsets
from tilewright.export.key.document import Entry, Paragraph, Section, note_paragraphs, sentences
from tilewright.export.key.floor_plan import FloorPlan
from tilewright.export.key.geography import GeographyKey, country_in_words
from tilewright.grid import Cell

# By `town_ranks`, but for a town with no fortification at all.
TOWN_KINDS = ("village", "town", "fort", "castle")


class Setting(NamedTuple):
    """The `feature` that a vignette may need, and the words for a cell beside it and within it."""

    feature: str
    beside: str
    within: str


# By `Terrain.art`, the most notable first.
SETTINGS = {
    "water": Setting("water", "by the water", "out on the water"),
    "super_river": Setting("river", "by a great river", "on a great river"),
    "river": Setting("river", "by a river", "by a river"),
    "side_river": Setting("river", "by a river", "by a river"),
    "volcano": Setting("mountains", "under a volcano", "on a volcano"),
    "alpine": Setting("mountains", "under high peaks", "among high peaks"),
    "mountains": Setting("mountains", "under mountains", "in the mountains"),
    "jungle": Setting("forest", "by a jungle", "in a jungle"),
    "forest": Setting("forest", "by a forest", "in a forest"),
    "marsh": Setting("marsh", "by a marsh", "in a marsh"),
    "hills": Setting("hills", "by hills", "in the hills"),
    "sand": Setting("sand", "by sands", "in the sands"),
    "ice": Setting("ice", "by the ice", "on the ice"),
    "tundra": Setting("tundra", "by the tundra", "on the tundra"),
    "croplands": Setting("croplands", "among fields", "among fields"),
}
# The chance that a town gets words for its setting, of which there are too few to use every time.
SETTING_CHANCE = 0.6
SURROUNDINGS_TOLD, ROADS_TOLD = 2, 4


class WorldKey:
    """Under fog it tells nothing of a cell's surroundings or roads, which may be unknown."""

    def __init__(self, context: KeyContext, plan: FloorPlan) -> None:
        self._context, self._plan, self._is_secret = context, plan, secret_features(context.board)
        self._board = board = context.board
        names = {
            cell: name
            for cell in cells_where(board.has_attribute(markers.NAME))
            if (name := str(board.attribute(markers.NAME)[cell]).strip())
        }
        is_town = has_town(board)
        self._towns = {cell: name for cell, name in names.items() if is_town[cell]}
        self._town_cells = list(self._towns)
        self._town_array = np.array(self._town_cells, int)
        self._geography = GeographyKey(context)
        self._town_notes: dict[Cell, list[Place]] = defaultdict(list)
        self._places: list[Place] = []
        for place in board.places:
            if has_name_of_cell(board, place) and place.cell in self._towns:
                self._town_notes[place.cell].append(place)
            elif not plan.room_at(place.cell):  # a room's entry has those within it
                self._places.append(place)
        listed = {(place.cell, place.name.strip().casefold()) for place in board.places}
        self._places += [
            Place(cell, name)
            for cell, name in names.items()
            if cell not in self._towns and (cell, name.casefold()) not in listed
        ]
        self._settings = dict(_settings_on(board))
        self._roads = np.zeros(board.shape, int)
        for name, masks in board.layers().items():
            if board.terrains[name].art == "road" and board.terrains[name].kind == "line":
                self._roads |= masks

    def sections(self) -> list[Section]:
        order = self._context.cell_order
        towns = {cell: self._town(cell) for cell in self._towns}
        in_order = sorted(towns, key=lambda cell: order(cell, self._towns[cell]))
        places = sorted(self._places, key=lambda place: order(place.cell, place.name))
        return [
            self._geography.countries(),
            Section("Towns", entries=[towns[cell] for cell in in_order]),
            Section("Places", entries=list(map(self._place, places))),
            self._geography.features(),
        ]

    def _town(self, cell: Cell) -> Entry:
        context, words, kind = self._context, self._context.words, "town"
        strength = self._board.tile(cell).attributes.get(markers.FORTIFICATION)
        if isinstance(strength, int | float):
            kind = TOWN_KINDS[town_ranks(strength) if strength > 0 else 0]
        roads, around = list(self._roads_from(cell)), self._surroundings(cell)
        features = {kind, *(feature for feature, _ in around), *(["road"] if roads else [])}
        # Picked even if a note replaces them, so that a note changes no other town's words.
        suitable = [each for each in words.towns if features.issuperset(each.needed)]
        is_special = context.rng("setting", cell).chance(SETTING_CHANCE)
        special = [each for each in suitable if each.needed and is_special]
        vignette = context.pick(special, cell, may_repeat=False) or context.pick(suitable, cell)
        names = (context.line(table, cell) for table in (words.given_names, words.family_names))
        person = " ".join(filter(None, names))
        neighbor = roads[0][0] if roads else self._nearest_town(cell)
        hooks = [line for line in words.hooks if neighbor or "{neighbor}" not in line]
        hook = context.line(hooks, cell, neighbor=self._towns[neighbor] if neighbor else "")

        paragraphs = [Paragraph(self._facts(kind, cell, around), role="facts")]
        notes = [
            paragraph
            for place in self._town_notes[cell]
            for paragraph in note_paragraphs(place.note)
        ]
        paragraphs += notes
        if vignette and not notes:
            aloud, closer = (
                sentences(text.replace("{person}", person))
                for text in (vignette.aloud, vignette.closer)
            )
            paragraphs.append(Paragraph(aloud, role="aloud"))
            if closer:
                paragraphs.append(Paragraph(closer, "Who to see"))
        if hook and not notes:
            paragraphs.append(Paragraph(sentences(hook), "Hook"))
        if roads:
            ways = (f"{self._towns[end]}, {self._trip(cell, end, steps)}" for end, steps in roads)
            paragraphs.append(Paragraph("; ".join(ways) + ".", "Roads"))
        name = self._towns[cell]
        heading = f"{name} (secret)" if self._is_secret[cell] else name
        return Entry(context.cell_name(cell), heading, paragraphs, cell)

    def _place(self, place: Place) -> Entry:
        context, cell = self._context, place.cell
        kind = place.icon if isinstance(place.icon, str) else ""
        facts = self._facts(kind, cell, self._surroundings(cell))
        if (town := cell if cell in self._towns else self._nearest_town(cell)) is not None:
            trip = self._trip(town, cell, context.grid.distance(town, cell))
            where = (
                f"In {self._towns[town]}" if town == cell else f"From {self._towns[town]}, {trip}"
            )
            facts = f"{facts} {where}.".strip()
        paragraphs = [Paragraph(facts, role="facts")] if facts else []
        is_secret = place.secret or self._is_secret[cell]
        heading = f"{place.name} (secret)" if is_secret else place.name
        return Entry(
            context.cell_name(cell), heading, paragraphs + note_paragraphs(place.note), cell
        )

    def _facts(self, kind: str, cell: Cell, around: list[tuple[str, str]]) -> str:
        where = [words for _, words in around[:SURROUNDINGS_TOLD]]
        if all(words.startswith("by ") for words in where):
            where[1:] = [words.removeprefix("by ") for words in where[1:]]
        setting = (" and " if where and where[0].startswith("by ") else ", ").join(where)
        country = self._board.tile(cell).attributes.get(markers.COUNTRY)
        parts = (
            f"{kind} {setting}".strip(),
            f"in {country_in_words(str(country))}" if country else "",
        )
        return sentences(", ".join(filter(None, parts)))

    def _surroundings(self, cell: Cell) -> list[tuple[str, str]]:
        """Each feature once, in its most notable words. Those of the cell itself come first."""
        if self._context.is_fogged or self._context.is_dungeon:
            return []
        board, found = self._board, dict[str, str]()
        here = board.tile(cell).terrain
        near = {name for other in board.grid.neighbors(cell) for name in board.tile(other).terrain}
        for name, setting in self._settings.items():
            if name in here:
                found.setdefault(setting.feature, setting.within)
        for name, setting in self._settings.items():
            if name in near:
                found.setdefault(setting.feature, setting.beside)
        named = self._geography.named_settings(cell)
        return [(feature, named.get(feature, words)) for feature, words in found.items()]

    def _nearest_town(self, cell: Cell) -> Cell | None:
        if self._context.is_fogged:
            return None
        distances = np.hypot(*offsets(self._context.grid, cell, self._town_array).T)
        nearest = (self._town_cells[index] for index in np.argsort(distances, kind="stable")[:2])
        return next((town for town in nearest if town != cell), None)

    def _roads_from(self, start: Cell) -> Iterator[tuple[Cell, int]]:
        """The next towns along the roads, the nearest first, with the steps to each."""
        grid, steps, queue, found = self._context.grid, {start: 0}, deque([start]), 0
        while queue and found < ROADS_TOLD and not self._context.is_fogged:
            cell = queue.popleft()
            if cell != start and cell in self._towns:
                found += 1
                yield cell, steps[cell]
                continue
            for side in range(len(grid.directions)):
                other = grid._across(cell, side) if self._roads[cell] >> side & 1 else None
                if other is not None and other not in steps:
                    steps[other] = steps[cell] + 1
                    queue.append(other)

    def _trip(self, start: Cell, end: Cell, steps: int) -> str:
        context = self._context
        trip = f"{context.cells_in_words(steps)} {bearing(context.grid, start, end)}"
        return f"{trip} ({length})" if (length := context.length(steps)) else trip


def _settings_on(board: Board) -> Iterator[tuple[str, Setting]]:
    """Of each terrain that has one. The user's own go first, and by the user's names."""
    terrains = [board.terrains[name] for name in board.layers()]
    for each in terrains:
        is_landscape = each.art in SETTINGS or (each.kind == "area" and "built" not in each.tags)
        if is_landscape and each.name not in STANDARD_TERRAINS:
            feature = SETTINGS[each.art].feature if each.art in SETTINGS else each.name
            name = f"the {each.name.replace('_', ' ')}"
            within = "by" if each.kind != "area" else "on" if "water" in each.tags else "in"
            yield each.name, Setting(feature, f"by {name}", f"{within} {name}")
    for art, setting in SETTINGS.items():
        standard = (each for each in terrains if each.name in STANDARD_TERRAINS)
        yield from ((each.name, setting) for each in standard if each.art == art)
