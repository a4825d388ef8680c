"""Writes boards as a new LDtk project, or one back into the project that it came from."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

import numpy as np

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.board.difference import differing
from tilewright.drawing.registry import SQUARE_SIZE
from tilewright.errors import InputError, Option, count_of, listing
from tilewright.export.ldtk import templates
from tilewright.export.ldtk.art import USER_TAG, Art, our_tileset, stacks_of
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
from tilewright.export.tiles.squares import tile_size
from tilewright.export.tiles.styles import draw_tiles
from tilewright.export.tiles.tile_map import check_map_size
from tilewright.io.attachments import check_same_grid, options_of
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.format import ReadOptions, lost_results
from tilewright.io.ldtk import stored
from tilewright.io.ldtk.level import Level, Values
from tilewright.io.ldtk.project import LEVEL_FILE, PICTURE_KEYS, Project, tables_in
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
    level = open_level(source)
    if (cause := _cause_for_new_project(level, options)) is None:
        return lost_results(scene) + _write_back(file, scene.board, level, source, options)
    if options.replaces_source:
        raise InputError(
            f"With another {cause} the project is made anew, which would destroy {source.extras}. "
            "Leave out ",
            Option(cause),
            ", or choose another name.",
        )
    return [*write_levels(file, [scene], options), f"{source.extras}, as it has another {cause}"]


def _cause_for_new_project(level: Level, options: ExportOptions) -> str | None:
    """The option that asks for other tiles than the project has."""
    ours, tileset = our_tileset(level.project), options.style_options.get("tileset")
    has_user_tiles = ours is not None and USER_TAG in ours["tags"]
    if tileset is not None:
        return None if has_user_tiles and tileset.cell == (level.size,) * 2 else "tileset"
    is_rescaled = options.scale != 1 and tile_size(options.scale) != level.size
    return "scale" if ours and not has_user_tiles and is_rescaled else None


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
        art.draw(level_json, {}, {}, stacks_of(tile_map))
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
    if plain != board or our_tileset(project):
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
    file: IO[bytes], board: Board, level: Level, source: Attachment, options: ExportOptions
) -> list[str]:
    project, (before, _), lost = level.project, board_of(level), list[str]()
    # Our tiles show the board as we last saved it, and not what was painted in LDtk since.
    drawn = level.stored.saved if level.stored and our_tileset(project) else before
    if board != before or differing(drawn, before, is_exact=True).any():
        check_same_grid(board, before, source)
        definitions = Definitions(project)
        definitions.check_level(level.json)
        plain = _edit_level(definitions, level.json, options_of(source), board)
        _warn_of_unseen_edits(plain, board, options)
        if our_tileset(project):
            lost = _redraw(level, (drawn, before, board), options)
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


def _redraw(level: Level, boards: tuple[Board, Board, Board], options: ExportOptions) -> list[str]:
    """Given the board as it was last drawn, as it was read, and now. Returns what is left out."""
    art, tileset = Art.find_in(level.project), options.style_options.get("tileset")
    if art is None or art.size != level.size:
        cause = "as the picture of its tiles is missing or resized"
    elif art.has_user_tiles and tileset is None:
        cause = "which need the tileset that it was drawn with"
    else:
        tile_maps = (draw_tiles(each, art.size / SQUARE_SIZE, tileset) for each in boards)
        missing = art.draw(level.json, *map(stacks_of, tile_maps))
        art.save(options)
        return [f"{UNDRAWN}, as it lacks the layers {listing(missing)}"] if missing else []
    return [f"{UNDRAWN}, {cause}"] if differing(boards[0], boards[-1]).any() else []


def _relocate(project: Project, board: Board, source: Attachment, options: ExportOptions) -> None:
    """The project's pictures, and the files of its levels, follow it to another folder."""
    levels = list(project.readable_levels())
    origin = source_folder(board, source, options)
    relocation = Relocation(source.files, origin, options, options.path.stem + LDTK_FOLDER)
    for table in tables_in([project.json, levels] if project.external else project.json):
        keys = [*PICTURE_KEYS, *(["__value"] if table.get("__type") == "FilePath" else [])]
        keys += [LEVEL_FILE] if "values" in table else []  # the file of an enum
        for key in keys:
            if table.get(key) and isinstance(table[key], str):
                table[key] = relocation.moved(table[key])
    for heading in project.headings:
        if (name := resolve("", heading.get(LEVEL_FILE) or "")) in project.external:
            content = updated_json(source.files[name], project.external[name])
            if options.replaces_source:
                _replace_level_file(name, content, source, options)
            else:
                heading[LEVEL_FILE] = _copy_level_file(name, content, options)


def _replace_level_file(
    name: str, content: bytes, source: Attachment, options: ExportOptions
) -> None:
    path = options.path.parent / name
    with files.naming(path):
        present = files.read_bytes(path)
    is_our_save = hashlib.sha256(present).digest() in source.saved_digests
    if content == present or (content == source.files[name] and not is_our_save):
        return
    if present != source.files[name] and not is_our_save:
        raise InputError(
            f"{name} has been changed since it was read, and saving over the project would undo "
            "that. Load it again and repeat the edits, or choose another name."
        )
    options.companions.replace(path, content)
    source.saved_digests.add(hashlib.sha256(content).digest())


def _copy_level_file(name: str, content: bytes, options: ExportOptions) -> str:
    """Into the folder that is named after the project, as LDtk has it. Returns its path."""
    stem = PurePosixPath(name).stem
    file_name = f"{stem if is_plain_path(stem) else 'level'}{LEVEL_EXTENSION}"
    folder = options.path.with_suffix("")
    return f"{folder.name}/{options.companions.add(folder / file_name, content).name}"
