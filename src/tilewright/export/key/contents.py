"""What the board itself has on its cells, in words: traps, keys, creatures, finds and markers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tilewright.board import markers
from tilewright.board.queries import cells_where, has_tag
from tilewright.board.secrets import secret_cells
from tilewright.export.key.context import COMPASS, KeyContext, part_of
from tilewright.export.key.document import Paragraph, capitalized, joined, sentences
from tilewright.export.key.floor_plan import NO_ROOM, FloorPlan
from tilewright.generators.themes.words import ANY
from tilewright.grid import Cell
from tilewright.grid.block import Block

# The picture shows these, and there is no more to say of them.
UNKEYED = (*markers.START_MARKERS, *markers.GOAL_MARKERS, markers.ROUTE_MARKER, markers.TOWN_MARKER)
CREATURE, TREASURE, TRAP, KEY, SECRET, MARKER = LABELS = (
    *("Creature", "Treasure", "Trap", "Key", "Secret", "Marker"),
)
# A cell in a passage is said to be near the rooms within this many steps.
NEAR = 12
# More of one thing than this are told together.
MOST_TOLD_APART = 3


class KeyItem(NamedTuple):
    """`what` is a phrase, after which its place is said. `more` is whole sentences."""

    label: str
    what: str
    cell: Cell
    more: str = ""
    number: str = ""

    @property
    def title(self) -> str:
        return f"{self.label} {self.number}".strip()


class KeyItems:
    """`by_room` has the things in passages under `NO_ROOM`."""

    def __init__(self, context: KeyContext, plan: FloorPlan) -> None:
        self._context, self._plan, self._board = context, plan, context.board
        self._told: dict[str, Cell] = {}
        self.is_secret = secret_cells(self._board, Block(context.grid, context.grid.window, 0))
        self.is_trap = has_tag(self._board, "trap")
        self._key_names = {
            name: context.line(context.words.keys, name, may_repeat=False)
            for name in sorted(filter(markers.is_key, self._board.markers))
        }
        things = [*self._traps(), *self._marked(), *self._secrets()]
        self.by_room: dict[int, list[KeyItem]] = defaultdict(list)
        for thing in sorted(things, key=lambda each: (LABELS.index(each.label), each.cell)):
            self.by_room[plan.room_at(thing.cell)].append(thing)

    def _attribute(self, name: str, cell: Cell) -> str:
        is_set = self._board.has_attribute(name)[cell]
        value = self._board.attribute(name).item(cell) if is_set else ""
        return "" if isinstance(value, bool) else str(value).strip()

    def _once(self, lines: Sequence[str], cell: Cell) -> str:
        """A line, or where it was used already."""
        line = self._context.line(lines, cell)
        first = self._told.setdefault(line, cell)
        return f"It is like the one {self.whereabouts(first)}." if line and first != cell else line

    def _traps(self) -> Iterator[KeyItem]:
        for cell in cells_where(self.is_trap):
            own = self._context.own_terrains(cell, "trap")
            kind = self._attribute(markers.TRAP, cell) or joined(own)
            what = kind if "trap" in kind else f"{kind} trap".strip()
            lines = self._context.words.traps.get(kind or ANY, ())
            yield KeyItem(TRAP, what if kind else "", cell, self._once(lines, cell))

    def _marked(self) -> Iterator[KeyItem]:
        context, words = self._context, self._context.words
        for name in sorted(self._board.markers.keys() - UNKEYED):
            for cell in sorted(self._board.markers[name]):
                detail = self._attribute(name, cell)
                if markers.is_key(name):
                    number = name.removeprefix(markers.KEY_PREFIX)
                    yield KeyItem(
                        KEY, self._key_names[name], cell, self._what_it_opens(name), number
                    )
                elif name == markers.MONSTER:
                    mood = context.line(words.moods, cell, may_repeat=False)
                    yield KeyItem(CREATURE, detail or "a monster", cell, mood)
                elif name == markers.GOLD:
                    yield KeyItem(TREASURE, f"{detail} gold".strip(), cell)
                elif name in markers.FINDS:
                    lines = words.items.get(detail or name, ())
                    more = context.line(lines, cell, may_repeat=False)
                    yield KeyItem(TREASURE, detail or name, cell, more)
                elif not markers.is_lock(name):
                    yield KeyItem(MARKER, f"{name} ({detail})" if detail else name, cell)
                elif self._plan.gates.get(cell) != "locked door":
                    yield KeyItem(MARKER, f"a lock{self.key_to(cell)}", cell)

    def _secrets(self) -> Iterator[KeyItem]:
        """Text in the attribute is a note of what the secret is. Exits tell of most secret ways."""
        for cell in cells_where(self.is_secret):
            text = self._attribute(markers.SECRET, cell)
            if text and not text.replace(".", "").isdigit() and text.lower() not in ("yes", "true"):
                yield KeyItem(SECRET, "", cell, text)
            elif self._plan.gates.get(cell) == "secret passage":
                yield KeyItem(SECRET, "a secret passage", cell, "It looks like solid rock.")
            else:
                yield KeyItem(SECRET, "", cell, "Whatever stands there is hidden.")

    # Locks and secret doors

    def _what_it_opens(self, key: str) -> str:
        lock = markers.LOCK_PREFIX + key.removeprefix(markers.KEY_PREFIX)
        doors = [self.whereabouts(cell) for cell in sorted(self._board.markers.get(lock, ()))]
        if not doors and self._context.is_handout:
            return ""
        return f"It opens the lock {joined(doors)}." if doors else "Its lock is not on this map."

    def key_to(self, door: Cell) -> str:
        """Which key fits and where it lies, as in " (key 1, in room 7)". A handout may not know."""
        key = self._board.tile(door).needed_key or ""
        places = [self.whereabouts(cell) for cell in sorted(self._board.markers.get(key, ()))]
        if not places and self._context.is_handout:
            return ""
        if not key:
            return " (no key is marked)"
        return (
            f" (key {key.removeprefix(markers.KEY_PREFIX)}, {joined(places) or 'not on this map'})"
        )

    def secret_door(self, cell: Cell) -> str:
        """How it is found and opened. Our words would not suit the user's own kind."""
        if self._context.own_terrains(cell, "secret"):
            return ""
        return self._once(self._context.words.secret_doors, cell)

    # Where

    def outside_rooms(self, more: Sequence[KeyItem] = ()) -> Iterator[Paragraph]:
        things = sorted([*self.by_room[NO_ROOM], *more], key=lambda each: LABELS.index(each.label))
        for thing, cells in grouped(things):
            place = self.whereabouts(cells[0]) if len(cells) == 1 else self._at(cells)
            yield Paragraph(told(thing, place), thing.title, "item")

    def in_room(self, number: int) -> Iterator[Paragraph]:
        for thing, cells in grouped(self.by_room[number]):
            place = self._at(cells)
            if len(cells) == 1:
                place = f"in the {part_of(self._plan.floors[number], cells)} {place}"
            yield Paragraph(told(thing, place), thing.title)

    def _at(self, cells: list[Cell]) -> str:
        return f"at {'; '.join(map(self._context.cell_name, cells))}"

    def whereabouts(self, cell: Cell) -> str:
        """As in "in room 3" or "at 4,17, near rooms 3 and 5"."""
        if room := self._plan.room_at(cell):
            return f"in room {room}"
        beside = [step for step in self._plan.steps(cell) if self._plan.room_at(step.cell)]
        if beside and self._plan.gates.get(cell, "").endswith("door"):
            grid, (inside, side, _) = self._context.grid, beside[0]
            wall = COMPASS[grid.directions[grid._opposite_side(side)]]
            return f"on the {wall} side of room {self._plan.room_at(inside)}"
        at, near = f"at {self._context.cell_name(cell)}", self._plan.nearest_rooms(cell, NEAR)[:2]
        if len(near) == 2:
            return f"{at}, near rooms {joined(map(str, sorted(near)))}"
        if near:
            return f"{at}, near room {near[0]}"
        if not self._context.is_dungeon:
            return at
        return f"{at}, in the {self._context.part_of_map(cell)} of the map"


def told(thing: KeyItem, place: str) -> str:
    """A user's own words keep their case and their stops."""
    first = f"{thing.what}, {place}." if thing.what else f"{place}."
    more = thing.more if thing.label == SECRET else sentences(thing.more)
    return f"{first if thing.label == MARKER else capitalized(first)} {more}".strip()


def grouped(things: list[KeyItem]) -> Iterator[tuple[KeyItem, list[Cell]]]:
    """Each thing with its cell, or if many are alike, one of them with all their cells."""
    alike: dict[KeyItem, list[KeyItem]] = defaultdict(list)
    for thing in things:
        alike[thing._replace(cell=Cell(0, 0))].append(thing)
    for group in alike.values():
        if len(group) > MOST_TOLD_APART:
            yield group[0], [thing.cell for thing in group]
        else:
            yield from ((thing, [thing.cell]) for thing in group)
