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
from tilewright.export.ldtk.art import FOLDER_SUFFIX, OUR_TAG, Art, draw_tiles, stacks_of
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
from tilewright.export.options import ExportOptions
from tilewright.export.relocation import Relocation, is_plain_path, source_folder
from tilewright.export.text_tree import updated_json
from tilewright.io.attachments import check_same_grid, options_of
from tilewright.io.format import ReadOptions, lost_results
from tilewright.io.ldtk import stored
from tilewright.io.ldtk.level import Level
from tilewright.io.ldtk.project import LEVEL_FILE, PICTURE_KEYS, Project, tables_in
from tilewright.io.ldtk.reader import FORMAT, board_of, open_level
from tilewright.io.parsing import Json, refusing_deep_nesting
from tilewright.io.tiled.document import Dependencies, resolve
from tilewright.log import log
from tilewright.scene import Scene

# A tile takes about 70 bytes of JSON.
MAX_CELLS = 2**20
# Between the levels of a stack in LDtk's view of the world, in cells.
LEVEL_GAP = 4
LEVEL_EXTENSION = ".ldtkl"


def write(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    if (source := scene.board.attachments.get(FORMAT)) is None:
        return write_levels(file, [scene], options)
    return lost_results(scene) + _write_back(file, scene.board, source, options)


def write_levels(file: IO[bytes], scenes: Sequence[Scene], options: ExportOptions) -> list[str]:
    scenes = [options.scene_to_show(scene) for scene in scenes]
    boards, tileset = [scene.board for scene in scenes], options.style_options.get("tileset")
    for scene in scenes:
        _check_fits(scene.board)
        if scene.is_for_players:
            scene.board.recipe = None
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


def _check_fits(board: Board) -> None:
    if board.grid.is_hex:
        raise InputError("LDtk has no hexes. Write .tscn for Godot, or .tmx for Tiled.")
    if board.grid.window.area > MAX_CELLS:
        raise InputError(
            f"A level of LDtk is written for up to {MAX_CELLS:,} cells, and this one has "
            f"{board.grid.window.area:,}. Use a smaller map, or .tmx."
        )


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


def _edit_level(definitions: Definitions, json: Json, options: ReadOptions, board: Board) -> Board:
    """What the IntGrids and entities cannot say goes into the field. Returns what they do say."""
    project = definitions.project
    own = {each.name: each for each in (*options.terrains, *board.own_terrains)}
    level = Level(project, json, replace(options, terrains=tuple(own.values())))
    old_values = {each.layer["layerDefUid"]: each.values for each in level.int_grids()}
    IntGridEditor(level, definitions).update(level.plain_board()[0], board)
    EntityEditor(level, definitions).update(board)
    changed = {
        uid: each.values != old_values.get(uid, 0)
        for each in level.int_grids()
        for uid in [each.layer["layerDefUid"]]
    }
    refresh_tiles(project, json, changed)

    _set_field(definitions, json, None)
    plain, _ = Level(project, json, options).plain_board()
    if plain != board:
        # The level is read with the saved board's terrains and settings.
        level.stored = stored.Stored(board, board)
        plain, _ = level.plain_board()
        _set_field(definitions, json, stored.Stored(board, plain).text)
    return plain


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
        others = [each for each in owner["fieldInstances"] if each["__identifier"] != stored.FIELD]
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
        is_unseen |= (plain.layers().get(name, 0) != 0) != (board.layers().get(name, 0) != 0)
    if count := int(is_unseen.sum()):
        parts.append(f"the terrain of {count_of(count, 'cell')}")
    if parts:
        log.warning(
            f"{options.path}: the edits to {' and '.join(parts)} are only in the level's field "
            f"{stored.FIELD!r}, as they lie on a layer with other cells, or on an entity that "
            "must stay. Repeat them in LDtk for your game to see them."
        )


def _redraw(level: Level, before: Board, board: Board, options: ExportOptions) -> list[str]:
    """The layers of tiles in a project of ours. Returns what could not be drawn."""
    project, tileset = level.project, options.style_options.get("tileset")
    if not any(OUR_TAG in each["tags"] for each in project.json["defs"]["tilesets"]):
        return []
    art = Art.find_in(project)
    old, new = (art and art.stacks_for(each, tileset) for each in (before, board))
    if art and old and new and art.size == level.size:
        art.draw(level.json, new, old)
        art.save(options)
        return []
    cause = "the tileset that it was drawn with" if art else "the picture of its tiles"
    return (
        [f"new tiles for the edited cells, which need {cause}"]
        if differing(before, board).any()
        else []
    )


def _relocate(project: Project, board: Board, source: Attachment, options: ExportOptions) -> None:
    """The project's pictures, and the files of its levels, follow it to another folder."""
    folder, levels = options.path.parent, list(project.readable_levels())
    own_folder = options.path.stem + FOLDER_SUFFIX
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
