"""The nodes of a scene besides its tiles: markers, places, rooms and routes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilewright.board import Room
from tilewright.drawing.shape import CellShape
from tilewright.export.godot.syntax import call, cell_vector, node_name, polygon, section
from tilewright.export.godot.tileset import Properties, tile_size
from tilewright.export.tiles.tile_map import numbered
from tilewright.grid import Cell, Cells, Geometry
from tilewright.scene import Scene

ROUTE_COLOR = call("Color", 0.75, 0.15, 0.1, 1)
ROUTE_WIDTH = 1 / 8  # of a cell

Points = NDArray[np.float64]


class Node(NamedTuple):
    """`name` may be any text. It is made fit, and distinct from its siblings', as it is written."""

    name: str
    type: str
    properties: Properties
    children: Sequence["Node"] = ()


def sections_of(nodes: Sequence[Node], parent: str = ".") -> Iterator[str]:
    for node, name in zip(nodes, numbered([node_name(each.name) for each in nodes]), strict=True):
        yield section("node", node.properties, name=name, type=node.type, parent=parent)
        yield from sections_of(node.children, name if parent == "." else f"{parent}/{name}")


def metadata(**values: object) -> Properties:
    return {f"metadata/{key}": value for key, value in values.items()}


def object_nodes(scene: Scene, geometry: Geometry) -> list[Node]:
    """A group for each kind that the map has."""
    board, shape = scene.board, CellShape(geometry)
    # Godot's lanes of hexes may lie a fraction of a pixel closer than ours.
    length, _ = geometry._upright(*tile_size(geometry))
    stretch = geometry._upright(3 * length / 4 / geometry.pitch if board.grid.is_hex else 1.0, 1.0)

    def placed(points: Points) -> list[list[float]]:
        moved: list[list[float]] = ((points - shape.middle) * stretch + shape.middle).tolist()
        return moved

    def marker(name: str, cell: Cell, **values: object) -> Node:
        position = call("Vector2", *placed(np.array(geometry.center(cell))[None])[0])
        data = metadata(name=name, cell=cell_vector(cell), **values)
        return Node(name, "Marker2D", {"position": position} | data)

    def area(room: Room) -> Node:
        outline: Properties = {"polygon": polygon(placed(_outline(room, geometry)))}
        data = metadata(name=room.name, kind=room.kind, note=room.note, links=list(room.links))
        return Node(
            room.name or room.kind, "Area2D", data, [Node("Shape", "CollisionPolygon2D", outline)]
        )

    def line(cells: Cells, cost: float) -> Node:
        look = {"width": shape.size * ROUTE_WIDTH, "default_color": ROUTE_COLOR}
        points = polygon(placed(shape.centers(cells.array)))
        return Node("route", "Line2D", {"points": points, **look, **metadata(cost=float(cost))})

    groups = {
        "Rooms": list(map(area, board.rooms)),
        "Markers": [marker(name, cell) for name, cells in board.markers.items() for cell in cells],
        "Places": [
            marker(
                each.name, each.cell, icon=_icon_name(each.icon), note=each.note, secret=each.secret
            )
            for each in board.places
        ],
        "Routes": [line(route.cells, route.cost) for route in scene.routes],
    }
    return [Node(name, "Node2D", {}, nodes) for name, nodes in groups.items() if nodes]


def _icon_name(icon: object) -> str:
    """The user's own picture has none."""
    return icon if isinstance(icon, str) else ""


def _outline(room: Room, geometry: Geometry) -> Points:
    """On hexes, it follows the sides that only one of the room's hexes has."""
    if not geometry.grid.is_hex:
        corners = room.outline.corners
        return np.array([(x * geometry.width, y * geometry.height) for y, x in corners], float)
    loops = map(geometry.outline, room.cells)
    sides = dict.fromkeys((loop[n - 1], loop[n]) for loop in loops for n in range(len(loop)))
    following = {start: end for start, end in sides if (end, start) not in sides}
    points = [next(iter(following))]
    while following[points[-1]] != points[0]:
        points.append(following[points[-1]])
    return np.array(points, float)
