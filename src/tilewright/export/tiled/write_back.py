"""Writes a board into the Tiled map that it came from, changing only what was changed."""

from pathlib import Path

import numpy as np

from tilewright.board import Board
from tilewright.board.costs import ENTRY_COST
from tilewright.board.difference import Difference, Flags, TerrainDifference, differing
from tilewright.errors import InputError
from tilewright.export.options import ExportOptions
from tilewright.export.tiled import object_changes, redrawing
from tilewright.export.tiled.edit_tiles import add_layer_of_edits
from tilewright.export.tiled.map_editor import MapEditor
from tilewright.export.tiled.relocation import Relocation
from tilewright.io.drawn.writing.attachment import difference
from tilewright.io.markup import writable
from tilewright.io.tiled import edit_layer, foreign, own
from tilewright.io.tiled.attachment import TiledMap, read_document
from tilewright.io.tiled.dependencies import Dependencies, name_of
from tilewright.io.tiled.document import Document, parse
from tilewright.io.tiled.gids import ID_BITS
from tilewright.scene import Scene


def written_back(
    content: bytes, attached: TiledMap, scene: Scene, options: ExportOptions, *, redraws: bool
) -> bytes:
    """`content` is the attached map, perhaps in the other syntax. Ours `redraws` even unedited."""
    board, document = scene.board, attached.document(content)
    ours = [*own.tilesets_of(document), *edit_layer.tilesets_of(document)]
    pictures = {name_of(each.folder, each.facts.get("image") or "") for each in ours}
    for name in pictures & attached.files.keys():  # a tileset that stays may still need it
        options.companions.reserve(options.path.parent / name, attached.files[name])
    draft = _Draft(content, attached, options)
    if redraws or board != attached.as_read:
        _edit(draft, board, attached, options, redraws=redraws)
    if scene.routes:
        object_changes.replace_routes(editor := draft.editor(), scene)
        draft.content = bytes(editor.text)
    relocation = Relocation(
        attached.files,
        options.path.parent if options.replaces_source else _origin(board, attached),
        options,
        links_to_originals=bool(scene.routes),
        ours=pictures,
        placed=options.companions.beside(options.path),
    )
    return relocation.relocated(draft.content)


class _Draft:
    """The map as it is being changed, which can be read again between the steps."""

    def __init__(self, content: bytes, attached: TiledMap, options: ExportOptions) -> None:
        self.content, self._attached, self._options = content, attached, options

    def document(self) -> Document:
        made = self._options.companions.beside(self._options.path)
        return Document(parse(self.content), Dependencies({**self._attached.files, **made}))

    def editor(self) -> MapEditor:
        return MapEditor(self.content, self.document())


def _origin(board: Board, attached: TiledMap) -> Path | None:
    """The map's folder, unless the board has been through another file since."""
    path = board.source and board.source.whole_path
    return path.parent if path and path.name == attached.name else None


def _edit(
    draft: _Draft, board: Board, attached: TiledMap, options: ExportOptions, *, redraws: bool
) -> None:
    """Whatever the map's own layers and objects can say goes into them, and the rest on top."""
    editor, before = draft.editor(), attached.as_read
    document = editor.document
    old_edits = list(filter(edit_layer.is_layer_of_edits, document.layers))
    for layer in old_edits:
        editor.remove_layer(layer)
    editor.remove_tilesets(edit_layer.tilesets_of(document), old_edits)
    editor.set_property(edit_layer.DIFFERENCE, None)
    object_changes.change_markers(editor, board)
    is_retiled = np.zeros(board.shape, bool) if attached.is_own else _change_tiles(editor, board)
    is_outdated = attached.is_own and (redraws or old_edits or _needs_redrawing(before, board))
    is_redrawn = is_outdated and redrawing.is_as_we_drew_it(document, options)
    if is_redrawn:
        redrawing.redraw(editor, _own_part(document, before, board), options)
        object_changes.change_rooms(editor, board)
    draft.content = bytes(editor.text)

    editor = draft.editor()
    if is_redrawn:
        editor.set_property(redrawing.ART_PROPERTY, redrawing.art_checksum(editor.document))
    plain = read_document(editor.document, attached.options).board
    target = _with_meanings(board, before, plain, is_retiled) if is_retiled.any() else board
    if (terrain := TerrainDifference.between(plain, target)).cells.any():
        add_layer_of_edits(editor, target, terrain, options)
    if not (rest := Difference.between(plain, target)).is_empty:
        editor.set_property(edit_layer.DIFFERENCE, edit_layer.packed(rest))
    draft.content = bytes(editor.text)
    twin = read_document(draft.document(), attached.options).board
    if twin != target:
        twin.recipe = target.recipe
        raise InputError(
            f"{attached.name} would not read back with {difference(target, twin)}. Undo that edit, "
            "or save the map as .twmap, which keeps the Tiled map too."
        )


def _needs_redrawing(before: Board, after: Board) -> bool:
    """Markers are objects, and need no more. All else is in our tiles, or saved along with them."""
    unmarked = before.copy()
    with unmarked.edit() as edit:
        for name in before.markers:
            edit.unmark(name)
        for name, cells in after.markers.items():
            edit.mark(name, cells if name == writable(name) else [])
    return unmarked != after


def _own_part(document: Document, before: Board, board: Board) -> Board:
    """The board without the terrain that added layers give it, as they will give it again."""
    ours = own.read_own_layers(edit_layer.without_edits(document))[0]
    edit_layer.follow_edits(ours, document)
    if ours == before:
        return board
    Difference.between(before, board).apply(ours)
    TerrainDifference.between(before, board).apply(ours)
    return ours


def _with_meanings(board: Board, before: Board, plain: Board, is_retiled: Flags) -> Board:
    """Where a cell's tile was changed and its terrain was not, it means what the new tile means."""
    target = board.copy()
    cells, masks = TerrainDifference.between(board, plain)
    TerrainDifference(cells & is_retiled & ~differing(before, board), masks).apply(target)
    is_repriced = Difference.between(before, board).added.has_attribute(ENTRY_COST)
    with target.edit() as edit:
        edit.clear_attribute(ENTRY_COST, is_retiled & ~is_repriced)
        if (is_priced := is_retiled & ~is_repriced & plain.has_attribute(ENTRY_COST)).any():
            edit.set_attribute(ENTRY_COST, is_priced, plain.attribute(ENTRY_COST)[is_priced])
    return target


def _change_tiles(editor: MapEditor, board: Board) -> Flags:
    """Put the ids of the attributes `layer:NAME` in their layers. Returns the changed cells."""
    is_retiled = np.zeros(board.shape, bool)
    for name, layer in foreign.tile_layers(edit_layer.without_edits(editor.document)).items():
        assert layer.gids is not None
        if name not in board.attribute_names:
            continue
        ids = board.attribute(name)
        if ids.dtype.kind != "i" or ids.min() < 0 or ids.max() > ID_BITS:
            raise InputError(
                f"The attribute {name!r} holds a layer's tiles: give it whole numbers from 0 to "
                f"{ID_BITS:,}, or use another attribute."
            )
        is_new = ids != layer.gids & np.uint32(ID_BITS)
        editor.set_cells(layer, np.where(is_new, ids, layer.gids).astype(np.uint32))
        is_retiled |= is_new
    return is_retiled
