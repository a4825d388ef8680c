"""Brings the objects of a Tiled map into line with a board's markers and rooms, and a route."""

from collections import defaultdict

import numpy as np

from tilewright.board import Board
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.grid import Cell, Cells
from tilewright.io.markup import writable
from tilewright.io.tiled import own, things
from tilewright.io.tiled.document import Document, Layer, Thing
from tilewright.io.tiled.lattice import pixels_of
from tilewright.io.tiled.objects import ROOM_CLASS, ROUTE_CLASS, Objects, is_on_the_ground
from tilewright.io.tiled.tileset import BOARD_PROPERTY, class_of, properties_of
from tilewright.scene import Scene


def change_markers(editor: MapEditor, board: Board) -> None:
    """An object follows its marker, and keeps its properties and its picture."""
    document, text = editor.document, editor.text
    placed: defaultdict[str, defaultdict[Cell, list[Thing]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for layer in document.layers:
        for thing in filter(is_on_the_ground, layer.things):
            name, cell = str(thing.facts.get("name", "")), things.cell_of(thing, layer, document)
            if name.strip() and cell in board.grid:
                placed[name][cell].append(thing)
    added, referenced = Board(board.grid), _referenced(document)
    # A name that XML cannot hold is kept with the other edits, unless the map is our own.
    spelled = {writable(name): cells for name, cells in board.markers.items()}
    wanted = (
        spelled
        if BOARD_PROPERTY in document.properties
        else {n: c for n, c in board.markers.items() if n == writable(n)}
    )
    for name in dict.fromkeys((*placed, *wanted)):
        cells = dict.fromkeys(wanted.get(name, ()))
        fresh = iter([cell for cell in cells if cell not in placed[name]])
        for cell in [cell for cell in placed[name] if cell not in cells]:
            to = next(fresh, None)
            for thing in placed[name][cell]:
                if to is not None:
                    _move(editor, thing, cell, to)
                elif _is_bare(thing) and thing.facts.get("id") not in referenced:
                    text.remove(editor.node(thing))
                else:
                    text.set(editor.node(thing), "name", "")
        with added.edit() as edit:
            edit.mark(name, list(fresh))
    editor.add_objects("Markers", _objects(document).markers(added), is_visible=True)


def _objects(document: Document) -> Objects:
    return Objects(document.lattice, document.window[:2], 1)


def _is_bare(thing: Thing) -> bool:
    """Whether it is nothing but a named point."""
    facts = thing.facts
    return bool(facts.get("point")) and not (facts.get("properties") or class_of(facts))


def _referenced(document: Document) -> set[object]:
    """The ids of the objects that properties point to."""
    holders = [document.facts, *(layer.facts for layer in document.layers)]
    holders += [thing.facts for layer in document.layers for thing in layer.things]
    listed = (item for facts in holders for item in facts.get("properties") or ())
    return {
        item["value"] for item in listed if isinstance(item, dict) and item.get("type") == "object"
    }


def _move(editor: MapEditor, thing: Thing, start: Cell, end: Cell) -> None:
    cells = Cells([start, end]).array + np.array(editor.document.window[:2])
    for key, (first, last) in zip("xy", editor.document.lattice.centers(*cells.T), strict=True):
        pixels = pixels_of(thing.facts, key) + float(last - first)
        editor.text.set(editor.node(thing), key, int(pixels) if pixels.is_integer() else pixels)


def _of_class(document: Document, kind: str) -> list[tuple[Layer, Thing]]:
    pairs = ((layer, thing) for layer in document.layers for thing in layer.things)
    return [(layer, thing) for layer, thing in pairs if class_of(thing.facts) == kind]


def change_rooms(editor: MapEditor, board: Board) -> None:
    """A room that keeps its outline keeps its object, with whatever properties were added to it."""
    document = editor.document
    fresh = dict(enumerate(_objects(document).rooms(board)))
    indices = {room.outline: index for index, room in enumerate(board.rooms)}
    for layer, thing in _of_class(document, ROOM_CLASS):
        node, index = editor.node(thing), indices.pop(own.outline_of(thing, layer, document), None)
        if index is None:
            editor.text.remove(node)
            continue
        del fresh[index]
        editor.text.set(node, "name", board.rooms[index].name)
        facts: dict[str, int | str] = {"index": index, "kind": board.rooms[index].kind}
        for key, value in facts.items():
            if str(properties_of(thing.facts).get(key)) != str(value):
                editor.set_property(key, value, node)
    editor.add_objects("Rooms", fresh.values(), is_visible=False)


def replace_routes(editor: MapEditor, scene: Scene) -> None:
    old = _of_class(editor.document, ROUTE_CLASS)
    for _, thing in old:
        editor.text.remove(editor.node(thing))
    routes = _objects(editor.document).routes(scene)
    is_ours = any(layer.name == "Route" for layer, _ in old)
    editor.add_objects("Route", routes, is_visible=True, is_apart=not is_ours)
