"""Writes a board as a new Tiled map, or back into the map that it came from.

Writing back changes only what was changed. What the map's own layers and objects can express goes
into them. The result is read again, and whatever still differs goes into the layer of edits.
"""

import json
from typing import IO

import numpy as np

from tilewright.board import Board
from tilewright.board.difference import Difference, TerrainDifference, differing
from tilewright.board.entry_costs import ENTRY_COST
from tilewright.errors import InputError, Option
from tilewright.export.options import ExportOptions
from tilewright.export.relocation import source_folder
from tilewright.export.tiled import elements, objects, redrawing, user_tiles
from tilewright.export.tiled.edit_layer import add_edit_layer
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.new_map import assemble_map, build_map, tilesets_folder
from tilewright.export.tiled.relocation import TiledRelocation
from tilewright.grid import Flags
from tilewright.io.attachments import check_same_grid
from tilewright.io.dependencies import Dependencies
from tilewright.io.drawn.writing.attachment import difference
from tilewright.io.format import lost_results
from tilewright.io.markup import replace_unwritable
from tilewright.io.parsing import Json, parse_json, refusing_deep_nesting
from tilewright.io.tiled import edit_layer, roundtrip, tmx
from tilewright.io.tiled.checksum import CHECKSUM_PROPERTY, art_checksum
from tilewright.io.tiled.document import TiledMap, parse
from tilewright.io.tiled.layers import layers_by_attribute, read_gids, set_layer
from tilewright.io.tiled.reader import FORMAT, TiledAttachment
from tilewright.scene import Scene

# A scale that is within this share of a map's own gives the same tiles.
SCALE_TOLERANCE = 0.04


def write_tmx(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    return _write(file, scene, options, as_xml=True)


def write_tmj(file: IO[bytes], scene: Scene, options: ExportOptions) -> list[str]:
    return _write(file, scene, options, as_xml=False)


def _write(file: IO[bytes], scene: Scene, options: ExportOptions, *, as_xml: bool) -> list[str]:
    lost = lost_results(scene, keeps_routes=True)
    source = scene.board.attachments.get(FORMAT)
    tileset = options.style_options.get("tileset")
    if isinstance(source, TiledAttachment):
        if tileset is None:
            has_same_tiles = not _is_rescaled(source, scene, options)
        else:
            has_same_tiles = source.is_ours and user_tiles.is_drawn_with(source.open(), tileset)
        if has_same_tiles:
            file.write(_write_back(source, scene, options, as_xml=as_xml))
            return lost
    if source and source.extras:
        cause = "scale" if tileset is None else "tileset"
        if options.replaces_source:
            raise InputError(
                f"{'At' if tileset is None else 'With'} another {cause} the map is drawn anew, "
                f"which would destroy {source.extras}. Leave out ",
                Option(cause),
                ", or choose another name.",
            )
        lost.append(f"{source.extras}, as it has another {cause}")
    if tileset is not None:
        tiles = user_tiles.user_tiles(scene.board, tileset, options)
        file.write(_serialize(assemble_map(scene, tiles, options), as_xml=as_xml))
        return lost
    document = build_map(scene, options)
    pictures = Dependencies(options.companions.beside(options.path))
    checksum = art_checksum(TiledMap(document, pictures))
    document["properties"] += elements.properties({CHECKSUM_PROPERTY: checksum})
    file.write(_serialize(document, as_xml=as_xml))
    return lost


def _is_rescaled(source: TiledAttachment, scene: Scene, options: ExportOptions) -> bool:
    """Only our own tiles can be drawn at another size, and a route is only ever added."""
    if not source.is_ours or scene.routes or options.scale == 1:
        return False
    if (document := source.open()).user_tileset is not None:
        return False
    return abs(options.scale / redrawing.scale_of(document) - 1) > SCALE_TOLERANCE


def _serialize(document: Json, *, as_xml: bool) -> bytes:
    return tmx.from_json(document) if as_xml else json.dumps(document).encode()


@refusing_deep_nesting()
def _write_back(
    source: TiledAttachment, scene: Scene, options: ExportOptions, *, as_xml: bool
) -> bytes:
    board, content = scene.board, source.content
    is_translated = tmx.is_xml(content) != as_xml
    if is_translated:
        content = _serialize(parse_json(content) if as_xml else tmx.to_json(content), as_xml=as_xml)
    document = TiledMap(parse(content), Dependencies(source.files))
    our_tilesets = [*roundtrip.our_tilesets(document), *edit_layer.find_tilesets(document)]
    our_pictures = {tileset.picture_name for tileset in our_tilesets}
    for name in our_pictures & source.files.keys():  # a tileset that stays may still need it
        options.companions.reserve(options.path.parent / name, source.files[name])

    # Each syntax has its own folder of pictures and its own rule for compression.
    must_redraw = document.is_ours and (is_translated or source.is_resized)
    if must_redraw or board != source.original_board:
        editor = MapEditor(content, document)
        content = _write_edits(editor, board, source, options, must_redraw=must_redraw)
    if scene.routes:
        editor = MapEditor(content, _reopen(content, source, options))
        objects.replace_routes(editor, scene)
        content = bytes(editor.text)
    relocation = TiledRelocation(
        source.files,
        source_folder(board, source, options),
        options,
        tilesets_folder(options.path).name,
        links_to_originals=bool(scene.routes),
        our_pictures=our_pictures,
    )
    return relocation.rewrite(content)


def _reopen(content: bytes, source: TiledAttachment, options: ExportOptions) -> TiledMap:
    """The map as it has been edited so far, with any pictures that it has gained."""
    new_files = options.companions.beside(options.path)
    return TiledMap(parse(content), Dependencies({**source.files, **new_files}))


def _write_edits(
    editor: MapEditor,
    board: Board,
    source: TiledAttachment,
    options: ExportOptions,
    *,
    must_redraw: bool,
) -> bytes:
    document, before = editor.document, source.original_board
    check_same_grid(board, before, source)
    old_edits = edit_layer.find_layers(document)
    for layer in old_edits:
        editor.remove_layer(layer)
    editor.remove_unused_tilesets(edit_layer.find_tilesets(document), ignoring=old_edits)
    editor.set_property(edit_layer.CHANGES_PROPERTY, None)

    objects.update_markers(editor, board)
    is_retiled = np.zeros(board.shape, bool)
    if not document.is_ours:
        board = board.copy()
        is_retiled = _update_tiles(editor, board) & source.may_terrain_lag
    is_redrawn = False
    if document.is_ours and (tileset := document.user_tileset) is not None:
        shown = _without_added_layers(document, before, board)
        user_tiles.redraw(editor, tileset, before, shown, options)
        objects.update_rooms(editor, board)
    elif document.is_ours and (must_redraw or old_edits or _needs_redrawing(before, board)):
        is_redrawn = redrawing.is_art_untouched(document)
    if is_redrawn:
        redrawing.redraw(editor, _without_added_layers(document, before, board), options)
        objects.update_rooms(editor, board)

    content = bytes(editor.text)
    editor = MapEditor(content, _reopen(content, source, options))
    if is_redrawn:
        editor.set_property(CHECKSUM_PROPERTY, art_checksum(editor.document))
    so_far = source.read_board(editor.document)
    target = _follow_new_tiles(board, before, so_far, is_retiled) if is_retiled.any() else board
    if (terrain := TerrainDifference.between(so_far, target)).cells.any():
        add_edit_layer(editor, target, terrain, options)
    if not (rest := Difference.between(so_far, target)).is_empty:
        editor.set_property(edit_layer.CHANGES_PROPERTY, edit_layer.format_changes(rest))

    content = bytes(editor.text)
    read_back = source.read_board(_reopen(content, source, options))
    if read_back != target:
        read_back.recipe = target.recipe
        raise InputError(
            f"{source.name} would not read back with {difference(target, read_back)}. Undo that "
            "edit, or save the map as .twmap, which keeps the Tiled map too."
        )
    return content


def _needs_redrawing(before: Board, after: Board) -> bool:
    """Whether more has changed than markers, which are objects."""
    remarked = before.copy()
    with remarked.edit() as edit:
        for name in before.markers:
            edit.unmark(name)
        for name, cells in after.markers.items():
            edit.mark(name, cells if name == replace_unwritable(name) else [])
    return remarked != after


def _without_added_layers(document: TiledMap, before: Board, board: Board) -> Board:
    """The board without the terrain that added layers give it, as they will give it again."""
    ours, _ = roundtrip.read_our_layers(edit_layer.without_edits(document))
    edit_layer.apply_edits(ours, document)
    if ours == before:
        return board
    Difference.between(before, board).apply(ours)
    TerrainDifference.between(before, board).apply(ours)
    return ours


def _follow_new_tiles(board: Board, before: Board, so_far: Board, is_retiled: Flags) -> Board:
    """Where a cell's tile was changed and its terrain was not, it means what the new tile means."""
    target = board.copy()
    cells, masks = TerrainDifference.between(board, so_far)
    TerrainDifference(cells & is_retiled & ~differing(before, board), masks).apply(target)
    follows_tile = is_retiled & ~Difference.between(before, board).added.has_attribute(ENTRY_COST)
    with target.edit() as edit:
        edit.clear_attribute(ENTRY_COST, follows_tile)
        if (has_cost := follows_tile & so_far.has_attribute(ENTRY_COST)).any():
            edit.set_attribute(ENTRY_COST, has_cost, so_far.attribute(ENTRY_COST)[has_cost])
    return target


def _update_tiles(editor: MapEditor, board: Board) -> Flags:
    """Put the board's tiles in their layers, and return the changed cells.

    The board is left with its tiles as they will be read, so with no stale flips and no gaps.
    """
    is_retiled = np.zeros(board.shape, bool)
    for name, layer in layers_by_attribute(edit_layer.without_edits(editor.document)).items():
        if name not in board.attribute_names:
            continue
        gids = read_gids(board, name)
        set_layer(board, name, gids)
        is_new = gids != np.where(layer.tile_ids, layer.gids, 0)  # a blank cell may have flags
        editor.set_cells(layer, np.where(is_new, gids, layer.gids))
        is_retiled |= is_new
    return is_retiled
