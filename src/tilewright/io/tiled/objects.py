"""Markers, rooms and routes as Tiled's objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Board, Room
from tilewright.errors import quote
from tilewright.grid import Cell, Cells
from tilewright.io.json_files import Json
from tilewright.io.tiled import things
from tilewright.io.tiled.document import Document, Thing
from tilewright.io.tiled.lattice import Lattice
from tilewright.io.tiled.tileset import class_of
from tilewright.scene import Scene

ROOM_CLASS, ROUTE_CLASS = "tilewright-room", "tilewright-route"
COLORS = {"Markers": "#22346e", "Rooms": "#a8392b", "Route": "#d8352a"}
USUAL_COLOR = "#a0a0a4"
# Without this property YATI, which imports maps into Godot, makes every shape a solid body.
GODOT_NODE = "godot_node_type"
PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


def is_on_the_ground(thing: Thing) -> bool:
    """Our rooms and routes are drawn over a map, and are no part of it."""
    return class_of(thing.facts) not in (ROOM_CLASS, ROUTE_CLASS)


def markers_of(document: Document, board: Board) -> tuple[dict[str, list[Cell]], list[str]]:
    """The cells of the named objects, and the names of those that lie off the map."""
    markers, astray = defaultdict(list), []
    for layer in document.layers:
        for thing in layer.things:
            name = str(thing.facts.get("name", ""))
            if name.strip() and is_on_the_ground(thing):
                cell = things.cell_of(thing, layer, document)
                if cell in board.grid:
                    markers[name].append(cell)
                else:
                    astray.append(quote(name))
    return markers, astray


def properties(**values: float | str) -> list[Json]:
    return [
        {"name": name, "type": PROPERTY_TYPES[type(value)], "value": value}
        for name, value in values.items()
    ]


def object_of(number: int, name: str, kind: str, shape: str, points: NDArray[np.float64]) -> Json:
    """`shape` is point, polyline or polygon."""
    x, y = map(_tidy, points[0].tolist())
    steps = [{"x": _tidy(dx), "y": _tidy(dy)} for dx, dy in (points - points[0]).tolist()]
    return {
        **{"id": number, "name": name, "type": kind, "x": x, "y": y},
        **{"width": 0, "height": 0, "rotation": 0, "visible": True},
        shape: True if shape == "point" else steps,
    }


class Objects:
    """Makes object layers. `corner` is the place of the board's first cell among Tiled's."""

    def __init__(self, lattice: Lattice, corner: tuple[int, int], first_id: int) -> None:
        self._lattice, self._corner = lattice, corner
        self._ids = count(first_id)

    def next_id(self) -> int:
        return next(self._ids)

    def _centers(self, cells: Cells) -> NDArray[np.float64]:
        return np.stack(self._lattice.centers(*(cells.array + np.array(self._corner)).T), axis=1)

    def _object(self, name: str, kind: str, shape: str, points: NDArray[np.float64]) -> Json:
        return object_of(self.next_id(), name, kind, shape, points)

    def markers(self, board: Board) -> Iterator[Json]:
        for name, cells in board.markers.items():
            for point in self._centers(Cells(cells)):
                yield self._object(name, "", "point", point[None])

    def room_outline(self, room: Room) -> NDArray[np.float64]:
        """On hexes, it runs along the rows and cols that bound the room."""
        outline: NDArray[np.float64] = np.array(room.outline.corners)[:, ::-1] * self._lattice.steps
        return outline

    def rooms(self, board: Board) -> Iterator[Json]:
        for index, room in enumerate(board.rooms):
            shape = self._object(room.name, ROOM_CLASS, "polygon", self.room_outline(room))
            facts = properties(index=index, kind=room.kind, **{GODOT_NODE: "area"})
            yield shape | {"properties": facts}

    def routes(self, scene: Scene) -> Iterator[Json]:
        for route in scene.routes:
            kind = "polyline" if route.steps else "point"
            shape = self._object("route", ROUTE_CLASS, kind, self._centers(route.cells))
            facts = properties(cost=float(route.cost), steps=route.steps, **{GODOT_NODE: "line"})
            yield shape | {"properties": facts}


def object_layer(name: str, number: int, objects: Iterable[Json], *, is_visible: bool) -> Json:
    color = COLORS.get(name.partition(" ")[0], USUAL_COLOR)
    return {
        **{"type": "objectgroup", "id": number, "name": name, "color": color},
        **{"x": 0, "y": 0, "opacity": 1, "visible": is_visible, "draworder": "topdown"},
        "objects": list(objects),
    }


def _tidy(pixels: float) -> float:
    return int(pixels) if pixels.is_integer() else pixels
