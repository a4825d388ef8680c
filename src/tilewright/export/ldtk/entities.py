"""Changes a level's entities to a board's markers and places."""

from collections import Counter, defaultdict
from functools import cached_property

from tilewright.board import Board, Place
from tilewright.board.colors import code_of
from tilewright.export.ldtk.definitions import Definitions, field_instance
from tilewright.export.marker_moves import pair_nearest
from tilewright.grid import Cell
from tilewright.io.ldtk.level import MARKER_FIELD, PLACE_TAG, Entity, Level, marker_of
from tilewright.io.ldtk.project import layers_of, tables_in
from tilewright.io.parsing import Json
from tilewright.scene.palette import REGION_COLORS

ENTITY_LAYER = "Entities"
PLACE_FIELDS = {"name": "String", "icon": "String", "note": "Multilines", "secret": "Bool"}


class EntityEditor:
    """An entity follows its marker, and keeps its fields. One that another refers to stays."""

    def __init__(self, level: Level, definitions: Definitions) -> None:
        self._level, self._definitions, self._root = level, definitions, level.project.json
        self._entities = [each for each in level.entities() if each.cell in level.grid]

    def update(self, board: Board) -> None:
        placed = defaultdict[str, dict[Cell, list[Entity]]](dict)
        for each in self._entities:
            for name in each.meaning.markers:
                placed[name].setdefault(each.cell, []).append(each)
        # A legend may make a marker of an IntGrid's value, which needs no entity.
        present = self._level.plain_board()[0].markers
        for name in dict.fromkeys((*placed, *board.markers)):
            cells, had = dict.fromkeys(board.markers.get(name, ())), set(present.get(name, ()))
            entered = [cell for cell in cells if cell not in had]
            left = [cell for cell in placed[name] if cell not in cells]
            moves = pair_nearest(left, entered)
            for each in (entity for cell in left for entity in placed[name][cell]):
                if each.cell in moves:
                    self._move(each, moves[each.cell])
                else:
                    self._remove(each)
            reached = set(moves.values())
            model = next((found[0] for found in placed[name].values()), None)
            for cell in (cell for cell in entered if cell not in reached):
                self._add(self._marker_definition(name, model), cell, {}, model)
        self._update_places(board)

    def _update_places(self, board: Board) -> None:
        unused = [each for each in self._entities if each.place]
        for place in board.places:
            namesakes = [each for each in unused if each.place and each.place.name == place.name]
            own = min(namesakes, key=lambda each: each.cell != place.cell, default=None)
            values = _place_values(place)
            if own is None:
                self._add(self._place_definition, place.cell, values, None)
                continue
            unused = [each for each in unused if each is not own]
            self._move(own, place.cell)
            if own.place and _place_values(own.place) != values:
                fields = {each["identifier"]: each for each in self._place_definition["fieldDefs"]}
                for field in own.json["fieldInstances"]:
                    if (key := field["__identifier"]) in values and key in fields:
                        field |= field_instance(fields[key], values[key])
        for each in unused:
            self._remove(each)

    # Definitions

    def _marker_definition(self, name: str, model: Entity | None) -> Json:
        """A name that LDtk would refuse is the default of a field."""
        for each in self._definitions.json["entities"]:
            identifier = each["identifier"]
            fields = (field for field in each["fieldDefs"] if field["identifier"] == MARKER_FIELD)
            stated = next((field_instance(field)["__value"] for field in fields), None)
            is_marker = marker_of(identifier, stated) == name
            is_model = model and not stated and identifier == model.json["__identifier"]
            if (is_marker or is_model) and PLACE_TAG not in each["tags"]:
                return dict(each)
        added = self._add_definition(name)
        if marker_of(added["identifier"]) != name:
            default = {"id": "V_String", "params": [name]}
            added["fieldDefs"] = [
                self._definitions.new_field(MARKER_FIELD, "String", defaultOverride=default)
            ]
        return added

    @cached_property
    def _place_definition(self) -> Json:
        for each in self._definitions.json["entities"]:
            if PLACE_TAG in each["tags"]:
                return dict(each)
        fields = [self._definitions.new_field(name, kind) for name, kind in PLACE_FIELDS.items()]
        fields[0]["editorDisplayMode"] = "ValueOnly"
        return self._add_definition("place", tags=[PLACE_TAG], fieldDefs=fields, showName=False)

    def _add_definition(self, name: str, **settings: object) -> Json:
        color = REGION_COLORS[len(self._definitions.json["entities"]) % len(REGION_COLORS)]
        return self._definitions.add_entity(name, self._level.size, code_of(color), **settings)

    # Instances

    def _add(self, definition: Json, cell: Cell, values: Json, model: Entity | None) -> None:
        layer = model.layer if model else self._layer_for(definition)
        pivot, size = [definition["pivotX"], definition["pivotY"]], self._level.size
        fields = definition["fieldDefs"]
        entity = {
            "__identifier": definition["identifier"],
            "__pivot": pivot,
            "__tags": definition["tags"],
            "__tile": definition.get("tileRect"),
            "__smartColor": definition["color"],
            "iid": self._definitions.new_iid(),
            "width": definition["width"],
            "height": definition["height"],
            "defUid": definition["uid"],
            "fieldInstances": [
                field_instance(each, values.get(each["identifier"])) for each in fields
            ],
        }
        layer["entityInstances"].append(entity)
        for table in self._contents():
            if table.get("identifier") == definition["identifier"]:
                ids = {"worldIid": self._world_iid, "levelIid": self._level.json.get("iid")}
                ids |= {"layerIid": layer.get("iid"), "entityIid": entity["iid"]}
                box = {"widPx": entity["width"], "heiPx": entity["height"], "fields": {}}
                table["instancesData"].append({"iids": ids, "worldX": 0, "worldY": 0} | box)
                if table.get("instances"):  # the older form, which a project may ask for as well
                    table["instances"].append(ids)
        x, y = (round((at + share) * size) for at, share in zip(cell[::-1], pivot, strict=True))
        self._put(entity, layer, x - layer["__pxTotalOffsetX"], y - layer["__pxTotalOffsetY"])

    def _layer_for(self, definition: Json) -> Json:
        tags = definition["tags"]
        for layer in layers_of(self._level.json, "Entities"):
            rules = self._level.project.definition_of(layer)
            required, excluded = (rules.get(key) or () for key in ("requiredTags", "excludedTags"))
            is_wanted = not required or any(tag in required for tag in tags)
            if is_wanted and not any(tag in excluded for tag in tags):
                return layer
        self._definitions.add_layer(ENTITY_LAYER, "Entities", self._level.size, on_top=True)
        return layers_of(self._level.json, "Entities")[0]

    def _move(self, entity: Entity, cell: Cell) -> None:
        if cell != entity.cell:
            (x, y), size = entity.json["px"], self._level.size
            right, down = (cell.col - entity.cell.col) * size, (cell.row - entity.cell.row) * size
            self._put(entity.json, entity.layer, x + right, y + down)

    def _put(self, entity: Json, layer: Json, x: int, y: int) -> None:
        """With the values that LDtk derives from an entity's place."""
        level, size, (right, down) = self._level.json, layer["__gridSize"], entity["__pivot"]
        entity |= {"px": [x, y], "__grid": [(x - (right == 1)) // size, (y - (down == 1)) // size]}
        world_x, world_y = x + level["worldX"], y + level["worldY"]
        if not str(self._root.get("worldLayout")).startswith("Linear"):
            entity |= {"__worldX": world_x, "__worldY": world_y}
        for listed in (each for table in self._contents() for each in table["instancesData"]):
            if listed["iids"]["entityIid"] == entity.get("iid"):
                listed |= {"worldX": world_x, "worldY": world_y}

    def _remove(self, entity: Entity) -> None:
        iid = entity.json.get("iid")
        if iid and self._references[iid]:
            return
        instances = entity.layer["entityInstances"]
        instances[:] = [each for each in instances if each is not entity.json]
        for table in self._contents():
            data, older = table["instancesData"], table.get("instances") or []
            data[:] = [each for each in data if each["iids"]["entityIid"] != iid]
            older[:] = [each for each in older if each["entityIid"] != iid]

    def _contents(self) -> list[Json]:
        """The project's table of contents, which lists the entities of some kinds."""
        return [each for each in self._root.get("toc", ()) if "instancesData" in each]

    @cached_property
    def _references(self) -> Counter[str]:
        tables = tables_in(list(self._level.project.readable_levels()))
        return Counter(str(each["entityIid"]) for each in tables if "entityIid" in each)

    @cached_property
    def _world_iid(self) -> object:
        for world in self._root.get("worlds", ()):
            if any(each.get("iid") == self._level.json.get("iid") for each in world["levels"]):
                return world.get("iid")
        return self._root.get("dummyWorldIid")


def _place_values(place: Place) -> Json:
    icon = place.icon if isinstance(place.icon, str) else None
    return {"name": place.name, "icon": icon, "note": place.note or None, "secret": place.secret}
