"""Writes boards as a new LDtk project, or one back into the project that it came from."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

import numpy as np

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.board.difference import differing
from tilewright.errors import InputError, count_of, listing
from tilewright.export.ldtk import templates
from tilewright.export.ldtk.art import Art, stacks_of
from tilewright.export.ldtk.auto_layers import refresh_tiles
from tilewright.export.ldtk.definitions import Definitions, field_instance, iid_for
from tilewright.export.ldtk.entities import EntityEditor
from tilewright.export.ldtk.int_grids import (
    TERRAIN_LAYER,
    IntGridEditor,
    add_int_grid,
    add_value,
    paintable_terrains,
)
from tilewright.export.options import LDTK_FOLDER, ExportOptions
from tilewright.export.relocation import Relocation, is_plain_path, source_folder
from tilewright.export.text_tree import updated_json
from tilewright.export.tiles.styles import draw_tiles
from tilewright.export.tiles.tile_map import check_map_size
from tilewright.io.attachments import check_same_grid, options_of
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.format import ReadOptions, lost_results
from tilewright.io.ldtk import stored
from tilewright.io.ldtk.level import Level, Values
from tilewright.io.ldtk.project import LEVEL_FILE, OUR_TAG, PICTURE_KEYS, Project, tables_in
from tilewright.io.ldtk.reader import FORMAT, board_of, open_level
from tilewright.io.parsing import Json, refusing_deep_nesting
from tilewright.log import log
from tilewright.scene import Scene
from tilewright.scene.tileset import UserTileset

# A tile takes about 70 bytes of JSON.
MAX_CELLS = 2**20
# Between the levels of a stack in LDtk's view of the world, in cells.
LEVEL_GAP = 4
LEVEL_EXTENSION = ".ldtkl"
UNDRAWN = "new tiles for the edited cells"


def write(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    if (source := scene.board.attachments.get(FORMAT)) is None:
        return write_levels(file, [scene], options)
    return lost_results(scene) + _write_back(file, scene.board, source, options)


def write_levels(file: IO[bytes], scenes: Sequence[Scene], options: ExportOptions) -> list[str]:
    boards, tileset = [scene.board for scene in scenes], options.style_options.get("tileset")
    for board in boards:
        _check_fits(board, tileset)
    tile_maps = [draw_tiles(board, options.scale, tileset) for board in boards]
    size = tile_maps[0].geometry.width
    definitions = _new_project(options.path.stem, boards, size)
    project, terrain_uid = definitions.project, add_int_grid(definitions, TERRAIN_LAYER, size)
    for terrain in paintable_terrains(boards[0]):
        add_value(definitions.json["layers"][0], terrain.name, terrain.color)
    art = Art.add_to(definitions, tile_maps[0], terrain_uid, tileset)
    for level_json, board, tile_map in zip(project.headings, boards, tile_maps, strict=True):
        _edit_level(definitions, level_json, ReadOptions(), board)
        art.draw(level_json, stacks_of(tile_map), {})
    art.save(options)
    file.write(json.dumps(project.json, separators=(",", ":")).encode())
    return list(dict.fromkeys(each for scene in scenes for each in lost_results(scene)))


def _check_fits(board: Board, tileset: UserTileset | None) -> None:
    if board.grid.is_hex:
        raise InputError("LDtk has no hexes. Write .tscn for Godot, or .tmx for Tiled.")
    if tileset and tileset.cell[0] != tileset.cell[1]:
        raise InputError(
            f"LDtk's cells are square, and those of {tileset.path} are {tileset.cell[0]} × "
            f"{tileset.cell[1]} pixels. Use square tiles, or write .tmx or .tscn."
        )
    check_map_size(board, "A level of LDtk", MAX_CELLS)


def _new_project(name: str, boards: Sequence[Board], size: int) -> Definitions:
    """With an empty level for each board, one under another."""
    root = templates.project(iid_for(f"project {name}"), iid_for(f"world {name}"), size)
    definitions, top = Definitions(Project(root, Dependencies({}))), 0
    for number, board in enumerate(boards, start=1):
        level = {"identifier": f"Level_{number}", "iid": definitions.new_iid()}
        sizes = {"pxWid": board.grid.cols * size, "pxHei": board.grid.rows * size, "worldY": top}
        root["levels"].append(level | {"uid": definitions.new_uid()} | templates.level() | sizes)
        top += (board.grid.rows + LEVEL_GAP) * size
    return definitions


def _edit_level(
    definitions: Definitions, level_json: Json, options: ReadOptions, board: Board
) -> Board:
    """What the IntGrids and entities cannot say goes into the field. Returns what they do say."""
    project = definitions.project
    own = {each.name: each for each in (*options.terrains, *board.own_terrains)}
    level = Level(project, level_json, replace(options, terrains=tuple(own.values())))
    old = _values_by_layer(level)
    IntGridEditor(level, definitions).update(board)
    EntityEditor(level, definitions).update(board)
    changed = {uid: values != old.get(uid, 0) for uid, values in _values_by_layer(level).items()}
    refresh_tiles(project, level_json, changed)

    _set_field(definitions, level_json, None)
    plain, _ = Level(project, level_json, options).plain_board()
    if plain != board:
        plain, _ = level.plain_board(saved=board)
        _set_field(definitions, level_json, stored.Stored(board, plain).text)
    return plain


def _values_by_layer(level: Level) -> dict[int, Values]:
    return {each.layer["layerDefUid"]: each.values for each in level.int_grids()}


def _set_field(definitions: Definitions, level: Json, text: str | None) -> None:
    fields = definitions.json["levelFields"]
    definition = next((each for each in fields if each["identifier"] == stored.FIELD), None)
    if definition is None and text is None:
        return
    if definition is None:
        doc = "What Tilewright keeps of the map besides its IntGrids and entities."
        fields.append(definition := definitions.new_field(stored.FIELD, "String", doc=doc))
    headings = [
        each for each in definitions.project.headings if each.get("iid") == level.get("iid")
    ]
    for owner in (level, *headings):
        others = [each for each in level["fieldInstances"] if each["__identifier"] != stored.FIELD]
        owner["fieldInstances"] = [*others, field_instance(definition, text)]


# Writing back


@refusing_deep_nesting()
def _write_back(
    file: IO[bytes], board: Board, source: Attachment, options: ExportOptions
) -> list[str]:
    level, lost = open_level(source), list[str]()
    project, (before, _) = level.project, board_of(level)
    if board != before:
        check_same_grid(board, before, source)
        definitions = Definitions(project)
        definitions.check_level(level.json)
        plain = _edit_level(definitions, level.json, options_of(source), board)
        _warn_of_unseen_edits(plain, board, options)
        lost = _redraw(level, before, board, options)
    _relocate(project, board, source, options)
    file.write(updated_json(source.content, project.json))
    return lost


def _warn_of_unseen_edits(plain: Board, board: Board, options: ExportOptions) -> None:
    names = plain.markers.keys() | board.markers.keys()
    unseen = [
        n for n in sorted(names) if {*plain.markers.get(n, ())} != {*board.markers.get(n, ())}
    ]
    parts = [f"the markers {listing(unseen)}"] if unseen else []
    is_unseen = np.zeros(board.shape, bool)
    for name in plain.layers().keys() | board.layers().keys():
        said, wanted = plain.layers().get(name, 0), board.layers().get(name, 0)
        is_side = name in board.terrains and board.terrains[name].kind == "side"
        is_unseen |= said != wanted if is_side else (said != 0) != (wanted != 0)
    if count := int(is_unseen.sum()):
        parts.append(f"the terrain of {count_of(count, 'cell')}")
    if parts:
        log.warning(
            f"{options.path}: the edits to {' and '.join(parts)} are only in the level's field "
            f"{stored.FIELD!r}, as no IntGrid or entity could take them. Repeat them in LDtk for "
            "your game to see them."
        )


def _redraw(level: Level, before: Board, board: Board, options: ExportOptions) -> list[str]:
    """The layers of tiles in a project of ours. Returns what could not be drawn."""
    project, tileset = level.project, options.style_options.get("tileset")
    if not any(OUR_TAG in each["tags"] for each in project.json["defs"]["tilesets"]):
        return []
    if (art := Art.find_in(project)) is None or art.size != level.size:
        is_edited = differing(before, board).any()
        return (
            [f"{UNDRAWN}, as the picture of its tiles is missing or resized"] if is_edited else []
        )
    old, new = art.stacks_for(before, tileset), art.stacks_for(board, tileset)
    if old is None or new is None:
        is_edited = differing(before, board).any()
        return [f"{UNDRAWN}, which need the tileset that it was drawn with"] if is_edited else []
    missing = art.draw(level.json, new, old)
    art.save(options)
    return [f"{UNDRAWN}, as it lacks the layers {listing(missing)}"] if missing else []


def _relocate(project: Project, board: Board, source: Attachment, options: ExportOptions) -> None:
    """The project's pictures, and the files of its levels, follow it to another folder."""
    folder, levels = options.path.parent, list(project.readable_levels())
    own_folder = options.path.stem + LDTK_FOLDER
    origin = source_folder(board, source, options)
    relocation = Relocation(source.files, origin, options, own_folder)
    for table in tables_in([project.json, levels] if project.external else project.json):
        keys = [*PICTURE_KEYS, *(["__value"] if table.get("__type") == "FilePath" else [])]
        keys += [LEVEL_FILE] if "values" in table else []  # the file of an enum
        for key in keys:
            if table.get(key) and isinstance(table[key], str):
                table[key] = relocation.moved(table[key])
    for heading in project.headings:
        name = resolve("", heading.get(LEVEL_FILE) or "")
        if name not in project.external:
            continue
        content = updated_json(source.files[name], project.external[name])
        if options.replaces_source and content == source.files[name]:
            continue
        if options.replaces_source and not files.holds(folder / name, source.files[name]):
            raise InputError(
                f"{name} has been changed since it was read, and saving over the project would "
                "undo that. Load it again and repeat the edits, or choose another name."
            )
        is_safe = is_plain_path(name) and PurePosixPath(name).suffix == LEVEL_EXTENSION
        place = folder / name if is_safe else folder / own_folder / f"level{LEVEL_EXTENSION}"
        heading[LEVEL_FILE] = options.companions.add(place, content).relative_to(folder).as_posix()
