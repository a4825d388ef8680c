"""Updates the objects of an existing Tiled map to a board's markers and rooms, and to a route."""

from collections import defaultdict

from tilewright.board import Board
from tilewright.export.marker_moves import pair_nearest
from tilewright.export.tiled.elements import ObjectFactory, coordinate
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.grid import Cell, Cells
from tilewright.io.markup import replace_unwritable
from tilewright.io.tiled import objects, shapes
from tilewright.io.tiled.document import TiledMap, TiledObject
from tilewright.scene import Scene


def update_markers(editor: MapEditor, board: Board) -> None:
    """An object follows its marker, and keeps its properties and its picture."""
    document = editor.document
    placed = defaultdict[str, dict[Cell, list[TiledObject]]](dict)
    for item in filter(objects.is_marker, document.objects):
        if (cell := shapes.object_cell(item, document)) in board.grid:
            placed[item.data.name].setdefault(cell, []).append(item)
    # Our own map embeds the true spelling of a name that XML cannot hold. In anyone else's, such a
    # marker is stored with the other edits.
    wanted = {
        replace_unwritable(name): cells
        for name, cells in board.markers.items()
        if document.is_ours or name == replace_unwritable(name)
    }
    added: dict[str, list[Cell]] = {}
    referenced = _referenced_ids(document)
    for name in dict.fromkeys((*placed, *wanted)):
        cells = dict.fromkeys(wanted.get(name, ()))
        entered = [cell for cell in cells if cell not in placed[name]]
        left = [cell for cell in placed[name] if cell not in cells]
        moves = pair_nearest(left, entered)
        for cell in left:
            destination = moves.get(cell)
            for item in placed[name][cell]:
                if destination is not None:
                    _move(editor, item, cell, destination)
                elif _is_bare_point(item) and item.data.id not in referenced:
                    editor.node(item).remove()
                else:
                    editor.text.set(editor.node(item), "name", "")
        reached = set(moves.values())
        added[name] = [cell for cell in entered if cell not in reached]
    editor.add_objects(objects.MARKER_LAYER, _factory(document).markers(added), is_visible=True)


def _factory(document: TiledMap) -> ObjectFactory:
    return ObjectFactory(document.projection, (document.window.top, document.window.left))


def _is_bare_point(item: TiledObject) -> bool:
    return item.data.point and not (item.data.properties or item.data.class_name)


def _referenced_ids(document: TiledMap) -> set[int]:
    """Of the objects that properties point to."""
    owners = [document.data, *(each.data for each in document.layers)]
    owners += [each.data for each in document.objects]
    properties = (each for owner in owners for each in owner.property_list())
    return {each.value for each in properties if each.type == "object" and type(each.value) is int}


def _move(editor: MapEditor, item: TiledObject, start: Cell, end: Cell) -> None:
    before, after = _factory(editor.document).centers(Cells([start, end]))
    right, down = (after - before).tolist()
    editor.text.set(editor.node(item), "x", coordinate(item.data.x + right))
    editor.text.set(editor.node(item), "y", coordinate(item.data.y + down))


def update_rooms(editor: MapEditor, board: Board) -> None:
    """A room that keeps its outline keeps its object, with whatever properties were added to it."""
    document = editor.document
    new_objects = dict(enumerate(_factory(document).rooms(board)))
    indices = {room.outline: index for index, room in enumerate(board.rooms)}
    for item in (item for item in document.objects if item.data.class_name == objects.ROOM_CLASS):
        node, index = editor.node(item), indices.pop(objects.room_outline(item, document), None)
        if index is None:
            node.remove()
            continue
        del new_objects[index]
        editor.text.set(node, "name", board.rooms[index].name)
        values: dict[str, int | str] = {"index": index, "kind": board.rooms[index].kind}
        for key, value in values.items():
            if str(item.data.property_values().get(key)) != str(value):
                editor.set_property(key, value, node)
    editor.add_objects(objects.ROOM_LAYER, new_objects.values(), is_visible=False)


def replace_routes(editor: MapEditor, scene: Scene) -> None:
    """The user may have a layer of the same name, which only an earlier route shows to be ours."""
    has_our_layer = False
    for layer in editor.document.object_layers:
        for item in layer.objects:
            if item.data.class_name == objects.ROUTE_CLASS:
                editor.node(item).remove()
                has_our_layer |= layer.name == objects.ROUTE_LAYER
    routes = _factory(editor.document).routes(scene)
    editor.add_objects(objects.ROUTE_LAYER, routes, is_visible=True, on_new_layer=not has_our_layer)
