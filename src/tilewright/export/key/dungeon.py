"""The key of a level: an opening, its rooms, and what lies in the passages between them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from tilewright.board import STANDARD_TERRAINS, Place, markers
from tilewright.board.furniture import PIECES
from tilewright.board.queries import cells_where, is_true, middle_cell
from tilewright.export.key.contents import CREATURE, TREASURE, KeyItem, KeyItems
from tilewright.export.key.context import KeyContext
from tilewright.export.key.document import (
    Entry,
    Paragraph,
    Section,
    capitalized,
    joined,
    note_paragraphs,
    sentences,
)
from tilewright.export.key.exits import ExitWriter
from tilewright.export.key.floor_plan import NO_ROOM, FloorPlan
from tilewright.export.key.read_aloud import Features, choose_vignette, features_of, read_aloud
from tilewright.generators.rogue import ROGUE
from tilewright.generators.themes.words import ANY, Vignette
from tilewright.grid import Cell

# Of the rooms of a level that has no monsters of its own.
CREATURE_SHARE = 0.3
# The chance of treasure in a room with a creature, and in one without. A chest always has some.
GUARDED_TREASURE, UNGUARDED_TREASURE = 0.5, 0.15
CHEST = "chest"
WANDERERS = 4
# A level with no rooms has this many things to meet in its place.
ENCOUNTERS = 6
CLOSER_LOOK, ELSEWHERE = "A closer look", "Also on the map"
ROMAN = ((100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"))


class DungeonKey:
    """Words are picked even for a room with a note, so that a note changes no other room's."""

    def __init__(self, context: KeyContext, plan: FloorPlan, contents: KeyItems) -> None:
        self._context, self._plan, self._contents = context, plan, contents
        self._board, self._words = context.board, context.words
        self._exits = ExitWriter(context, plan, contents)
        self._features = features_of(context, plan, contents.is_secret)
        self._own_ground = self._find_own_ground()
        self._vignettes = {
            number: choose_vignette(context, room.name, self._features[number], number)
            for number, room in plan.rooms.items()
        }
        # A map that shows its own monsters is stocked already, and more would contradict it.
        is_rogue = ROGUE.name in context.generators
        has_monsters = markers.MONSTER in self._board.markers and not context.theme_room_names
        self._may_stock = not (is_rogue or has_monsters)
        self._lairs = self._choose_lairs()

    def sections(self) -> list[Section]:
        places = defaultdict(list)
        for place in self._board.places:
            places[self._plan.room_at(place.cell)].append(place)
        entries = [
            Entry(
                str(number), heading, list(self._room(number, places[number])), self._middle(number)
            )
            for number, heading in self._headings().items()
        ]
        # Under fog a room may be partly known, and then is not listed.
        elsewhere = ELSEWHERE if self._context.is_fogged else "In the passages"
        return [
            Section("Before you begin", [] if self._context.is_handout else list(self._opening())),
            Section("Rooms", entries=entries),
            Section("Along the way", *self._encounters()),
            Section(elsewhere, list(self._passages())),
        ]

    # The opening

    def _opening(self) -> Iterator[Paragraph]:
        context, words, board = self._context, self._words, self._board
        if words.openings:
            yield Paragraph(sentences(context.shared_rng.choice(words.openings)))
        start = markers.first_of(markers.START_MARKERS, board.markers)
        goal = markers.first_of(markers.GOAL_MARKERS, board.markers)
        for label, marker, noun in (("The way in", start, "start"), ("The way on", goal, "goal")):
            cells = sorted(board.markers[marker]) if marker else []
            ends = (
                f"the {self._exits.stairs(cell) or noun} {self._contents.whereabouts(cell)}"
                for cell in cells
            )
            if cells:
                yield Paragraph(sentences(joined(ends)), label)
        lines = [context.line(words.wanderers, n, may_repeat=False) for n in range(WANDERERS)]
        if any(lines):
            yield Paragraph("When the party lingers or makes a noise, choose one.", "Wanderers")
            yield from (Paragraph(sentences(line), role="item") for line in lines if line)
        advice = " Read aloud only what is set off by a bar." if self._words.rooms else ""
        yield Paragraph(context.numbering + advice, "Using this key")

    # Rooms

    def _headings(self) -> dict[int, str]:
        """No two are alike. Each begins with the name that the map's legend shows."""
        context, headings = self._context, {}
        names = Counter(room.name.strip().casefold() for room in self._plan.rooms.values())
        taken = Counter[str]()
        for number, room in self._plan.rooms.items():
            name, epithet = room.name.strip(), self._vignettes[number].heading
            is_own = bool(name) and room.name not in context.theme_room_names
            part = context.part_of_map(room.cells.array)
            plain = name or capitalized(room.kind.strip()) or "Room"
            if names[name.casefold()] > 1 or not name:
                plain += f" ({part})"
            rich = f"{name}: {epithet}" if name else capitalized(epithet)
            if taken[rich.casefold()]:
                rich += f" ({part})"
            # Both are counted whichever is used, so that a note renames no other room.
            taken.update({plain.casefold(), rich.casefold()})
            chosen = plain if is_own or room.note.strip() or not epithet else rich
            repeats = taken[chosen.casefold()]
            headings[number] = f"{chosen} {_roman(repeats)}" if repeats > 1 else chosen
        return headings

    def _room(self, number: int, places: list[Place]) -> Iterator[Paragraph]:
        context, room, floor = self._context, self._plan.rooms[number], self._plan.floors[number]
        features, vignette = self._features[number], self._vignettes[number]
        aloud = read_aloud(context, room, floor or list(room.cells), features, vignette)
        stocked = list(self._stock(number))
        yield Paragraph(self._facts(number), role="facts")
        if room.note.strip():
            yield from note_paragraphs(room.note)
        else:
            yield from _told_vignette(aloud, vignette)
            yield from stocked
        yield from self._contents.in_room(number)
        for each in places:
            label = f"{each.name} (secret)" if each.secret else each.name
            yield Paragraph(f"At {context.cell_name(each.cell)}.", label)
            yield from note_paragraphs(each.note)
        if not context.is_fogged:  # where they lead may be unknown
            yield from self._exits.paragraphs(number)

    def _middle(self, number: int) -> Cell:
        return middle_cell(self._plan.rooms[number].cells.array)

    def _facts(self, number: int) -> str:
        """Its size from west to east and from north to south, and the user's own things in it."""
        room, features = self._plan.rooms[number], self._features[number]
        floor = self._plan.floors[number] or list(room.cells)
        rows, cols = (np.ptp(floor, axis=0) + 1).tolist()
        size = self._context.length(cols, rows) or f"{cols} × {rows} cells"
        if room.kind == markers.CAVE:
            size = f"About {size}"
        own = [
            name
            for name in self._own_furniture(self._plan.floors[number])
            if name not in self._words.things
        ]
        own += self._own_ground[number]
        return "  ·  ".join([size, *(["dark"] if markers.DARK in features else []), *own])

    def _find_own_ground(self) -> dict[int, list[str]]:
        """The user's terrains in each room, but for traps, which have their own lines."""
        found = defaultdict(list)
        for name, masks in self._board.layers().items():
            if name not in STANDARD_TERRAINS and "trap" not in self._board.terrains[name].tags:
                for number in np.unique(self._plan.owners[masks != 0]).tolist():
                    found[number].append(name.replace("_", " "))
        return found

    def _own_furniture(self, cells: list[Cell]) -> list[str]:
        if markers.FURNITURE not in self._board.attribute_names:
            return []
        pieces = self._board.attribute(markers.FURNITURE)
        return sorted({str(pieces[cell]) for cell in cells if pieces[cell]} - PIECES.keys())

    # Stocking

    def _has(self, number: int, label: str) -> bool:
        return any(thing.label == label for thing in self._contents.by_room[number])

    def _choose_lairs(self) -> set[int]:
        """The rooms that get a creature from the table. The party arrives in peace."""
        rooms = self._plan.rooms
        starts = (
            cell for name in markers.START_MARKERS for cell in self._board.markers.get(name, ())
        )
        taken = {n for n in rooms if self._vignettes[n].creature or self._has(n, CREATURE)}
        free = rooms.keys() - taken - set(map(self._plan.room_at, starts))
        order = sorted(free, key=lambda number: self._context.rng("lair", number).below(2**30))
        return set(order[: max(1, round(CREATURE_SHARE * len(rooms)) - len(taken))])

    def _stock(self, number: int) -> Iterator[Paragraph]:
        if not self._may_stock:
            return
        context, vignette, features = self._context, self._vignettes[number], self._features[number]
        creature = vignette.creature
        if number in self._lairs:
            creature = context.line(self._words.creatures, number)
        if creature:
            yield Paragraph(sentences(creature), CREATURE)
        chance = GUARDED_TREASURE if creature else UNGUARDED_TREASURE
        is_lucky = CHEST in features or context.rng("treasure", number).chance(chance)
        if treasure := vignette.treasure or (is_lucky and self._treasure(features, number)):
            yield Paragraph(sentences(treasure), TREASURE)

    def _treasure(self, features: Features, subject: object) -> str:
        """With where it lies: in the first thing of the table that the room has."""
        context, places = self._context, self._words.hiding_places
        treasure = context.line(self._words.treasures, subject)
        kinds = [*(name for name in places if name in features), ANY]
        lines = (
            context.line(places.get(kind, ()), subject, may_repeat=kind in (CHEST, ANY))
            for kind in kinds
        )
        place = next(filter(None, lines), "")
        return f"{place}: {treasure}" if place and treasure else treasure

    # Outside the rooms

    def _encounters(self) -> tuple[list[Paragraph], list[Entry]]:
        """A level with no rooms has things to meet that belong to no one cell."""
        context, entries = self._context, dict[Vignette, Entry]()
        is_cave = is_true(self._board, markers.ROUGH).any()
        features: Features = {markers.CAVE: []} if is_cave else {}
        for number in range(0 if self._plan.rooms else ENCOUNTERS):
            vignette = choose_vignette(context, "", features, number)
            if not vignette.aloud or vignette in entries:
                break
            paragraphs = list(_told_vignette(sentences(vignette.aloud), vignette))
            if self._may_stock and number % 2:
                creature = context.line(self._words.creatures, number)
                treasure = self._treasure(features, number) if number > 1 else ""
                for label, text in ((CREATURE, creature), (TREASURE, treasure)):
                    paragraphs += [Paragraph(sentences(text), label)] if text else []
            entries[vignette] = Entry("", capitalized(vignette.heading) or "Next", paragraphs)
        advice = "This level has no numbered rooms. Use these in turn, at forks and dead ends."
        return [Paragraph(advice)] if entries else [], list(entries.values())

    def _passages(self) -> Iterator[Paragraph]:
        context, contents, plan = self._context, self._contents, self._plan
        if not context.is_fogged:
            yield from self._exits.networks()
        chests = self._features[NO_ROOM].get(CHEST, ()) if self._may_stock else ()
        yield from contents.outside_rooms(
            [
                KeyItem(TREASURE, "a chest", cell, f"It holds {treasure}")
                for cell in chests
                if (treasure := context.line(self._words.treasures, cell))
            ]
        )
        for cell, gate in sorted(plan.gates.items()):
            is_told = cell in self._exits.described
            if gate == "locked door" and not any(plan.nearest_rooms(cell, 1)):
                text = sentences(contents.whereabouts(cell) + contents.key_to(cell))
                yield Paragraph(text, capitalized(context.door_name(cell, gate)), "item")
            elif gate == "secret door" and not is_told:
                text = sentences(contents.whereabouts(cell), contents.secret_door(cell))
                yield Paragraph(text, capitalized(context.door_name(cell, gate)), "item")
        for cell in [] if context.is_handout else cells_where(plan.is_stairs & (plan.owners == 0)):
            text = sentences(contents.whereabouts(cell) + self._exits.level_beyond(cell))
            yield Paragraph(text, capitalized(self._exits.stairs(cell)), "item")


def _told_vignette(aloud: str, vignette: Vignette) -> Iterator[Paragraph]:
    if aloud:
        yield Paragraph(aloud, role="aloud")
    if vignette.closer:
        yield Paragraph(sentences(vignette.closer), CLOSER_LOOK)


def _roman(number: int) -> str:
    """Digits would be taken for a room's number."""
    letters = ""
    for value, numeral in (*ROMAN, (1, "I")):
        times, number = divmod(number, value)
        letters += numeral * times
    return letters
