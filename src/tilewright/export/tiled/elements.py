"""New properties, objects, layers and tilesets, in the shape of Tiled's JSON."""

from collections.abc import Mapping, Sequence

import numpy as np

from tilewright.board import Board
from tilewright.grid import Cell, Cells
from tilewright.io.coverage import Points
from tilewright.io.parsing import Json
from tilewright.io.tiled.objects import LAYER_COLORS, ROOM_CLASS, ROUTE_CLASS
from tilewright.io.tiled.projection import Projection
from tilewright.io.tiled.tmx import LAYER_DEFAULTS, OBJECT_DEFAULTS, PROPERTY_TYPES
from tilewright.scene import Scene

DEFAULT_COLOR = "#a0a0a4"


def properties(values: dict[str, float | str]) -> list[Json]:
    return [
        {"name": name, "type": PROPERTY_TYPES[type(value)], "value": value}
        for name, value in values.items()
    ]


def shape_object(shape: str, points: Points, name: str = "", class_name: str = "") -> Json:
    """`shape` is point, polyline or polygon. Whoever adds the object to a layer sets its id."""
    x, y = map(coordinate, points[0].tolist())
    steps = [{"x": coordinate(dx), "y": coordinate(dy)} for dx, dy in (points - points[0]).tolist()]
    item = {"id": 0, "name": name, "type": class_name, "x": x, "y": y, **OBJECT_DEFAULTS}
    return item | {shape: True if shape == "point" else steps}


def coordinate(pixels: float) -> float:
    """Tiled writes a whole number without a decimal point."""
    return int(pixels) if pixels.is_integer() else pixels


def object_layer(name: str, layer_id: int, objects: list[Json], *, is_visible: bool) -> Json:
    return {
        "type": "objectgroup",
        "id": layer_id,
        "name": name,
        "color": LAYER_COLORS.get(name, DEFAULT_COLOR),
        **LAYER_DEFAULTS,
        "visible": is_visible,
        "draworder": "topdown",
        "objects": objects,
    }


def tile_layer_keys(shape: tuple[int, int]) -> Json:
    """Its size, and the settings that JSON must state."""
    return {"width": shape[1], "height": shape[0], **LAYER_DEFAULTS}


def tileset_layout(tile_size: tuple[int, int], rows: int, columns: int) -> Json:
    """The keys that say how a tileset's picture is cut up."""
    width, height = tile_size
    return {
        "tilewidth": width,
        "tileheight": height,
        "margin": 0,
        "spacing": 0,
        "tilecount": rows * columns,
        "columns": columns,
        "imagewidth": columns * width,
        "imageheight": rows * height,
    }


class ObjectFactory:
    """Makes the objects for markers, rooms and routes.

    `origin` is the row and col of the board's first cell among Tiled's. The property
    godot_node_type is for YATI, which imports maps into Godot and would make each shape solid.
    """

    def __init__(self, projection: Projection, origin: tuple[int, int] = (0, 0)) -> None:
        self._projection, self._origin = projection, np.array(origin)

    def centers(self, cells: Cells) -> Points:
        return np.stack(self._projection.centers(*(cells.array + self._origin).T), axis=1)

    def markers(self, markers: Mapping[str, Sequence[Cell]]) -> list[Json]:
        return [
            shape_object("point", point[None], name)
            for name, cells in markers.items()
            for point in self.centers(Cells(cells))
        ]

    def rooms(self, board: Board) -> list[Json]:
        """On hexes, an outline runs along the rows and cols that bound the room."""
        objects = []
        for index, room in enumerate(board.rooms):
            corners = np.array(room.outline.corners)[:, ::-1] * self._projection.spacing
            values = properties({"index": index, "kind": room.kind, "godot_node_type": "area"})
            shape = shape_object("polygon", corners, room.name, ROOM_CLASS)
            objects.append(shape | {"properties": values})
        return objects

    def routes(self, scene: Scene) -> list[Json]:
        objects = []
        for route in scene.routes:
            values = properties(
                {"cost": float(route.cost), "steps": route.steps, "godot_node_type": "line"}
            )
            kind = "polyline" if route.steps else "point"
            shape = shape_object(kind, self.centers(route.cells), "route", ROUTE_CLASS)
            objects.append(shape | {"properties": values})
        return objects
