"""Turns one tab's edit messages into commands. It runs on the board's thread."""

import base64
import re

from cachetools import LRUCache
from msgspec import structs

from tilewright.board import artwork
from tilewright.drawing.shape import CellShape
from tilewright.editor import shapes, strokes, tools
from tilewright.editor.commands import Command, contents, fog, terrain
from tilewright.editor.document import Document
from tilewright.editor.folder import Folder
from tilewright.editor.selection import Selection
from tilewright.editor.selector import Selector
from tilewright.editor.strokes import Stroke
from tilewright.errors import InputError, quote, require_choice
from tilewright.studio import messages

# A form may still be typed in when the next click has selected something else.
SELECTIONS_KEPT = 8


class EditHandler:
    """It serves one board."""

    def __init__(self, document: Document, shape: CellShape, folder: Folder) -> None:
        self._document, self._shape, self._folder = document, shape, folder
        self.selector = Selector(document)
        self._strokes: dict[str, Stroke] = {}  # the one that is under way, by its id
        self._selections = LRUCache[int, Selection](SELECTIONS_KEPT)
        self._selection_id = 0

    def selection_id(self, selection: Selection) -> int:
        """The number by which the page speaks of it."""
        if self._selections.get(self._selection_id) != selection:
            self._selection_id += 1
            self._selections[self._selection_id] = selection
        return self._selection_id

    def handle(self, message: messages.EditMessage) -> None:
        document = self._document
        if getattr(message, "board_id", None) not in (None, document.board_id):
            raise InputError("Another map took this one's place, so that edit was left out.")
        match message:
            case messages.Undo():
                self.selector.undo()
            case messages.Redo():
                document.redo()
            case messages.PointerStroke():
                self._use_tool(message)
            case messages.Choose():
                self._choose(message.points)
            case messages.MoveSelection():
                self._move(message)
            case messages.Act():
                self._act(message)
            case messages.Describe():
                self._describe(message)
            case _:
                document.execute([self._command_for(message)])

    def _command_for(self, message: messages.Edit) -> Command:
        board = self._document.board
        match message:
            case messages.SetTerrain(side=int(side)):
                sides = [(*message.cell, side % len(board.grid.directions))]
                return terrain.SetSides(message.terrain, sides, message.is_set)
            case messages.SetTerrain(is_set=False):
                return terrain.RemoveTerrain(message.terrain, message.cell)
            case messages.SetTerrain():
                if terrain.terrain_named(board, message.terrain).kind == "side":
                    return terrain.SetSides(message.terrain, [(*message.cell, 0)])
                return terrain.Paint(message.terrain, [message.cell], keeps_contents=False)
            case messages.EnterAttribute():
                name, text = message.name.strip(), message.value
                value = None if text is None else contents.parse_attribute(board, name, text)
                return contents.SetAttribute(name, message.cell, value)
            case messages.SetTitle():
                texts = (message.title, message.subtitle, message.scale)
                return contents.SetTitle(*(text.strip() for text in texts))
            case messages.RenameRegion():
                return contents.RenameRegion(message.attribute, message.old, message.new.strip())
            case messages.SetFog():
                return fog.SetFog(message.is_on)
        assert isinstance(message, messages.DefineTerrain)
        return self._definition(message)

    def _definition(self, message: messages.DefineTerrain) -> Command:
        name = re.sub(r"[\s-]+", "_", message.name.strip())
        known = self._document.board.terrains
        if message.is_new and name.lower() in map(str.lower, known):
            raise InputError(
                f"There is a terrain called {quote(message.name)}. Choose another name."
            )
        sprite = None if message.is_new or name not in known else known[name].sprite
        if message.picture:
            sprite = artwork.read_picture("The picture", self._folder.file(message.picture))
        rules = message.cost, message.is_impassable, message.blocks_sight
        encoded = base64.b64encode(sprite or b"").decode()
        return terrain.DefineTerrain(name, message.like, message.color, encoded, *rules)

    def _use_tool(self, message: messages.PointerStroke) -> None:
        require_choice("tool", message.tool, tools.TOOLS)
        stroke = self._strokes.get(message.stroke) or Stroke(
            self._shape, message, message.points[0]
        )
        self._strokes = {} if message.is_last else {message.stroke: stroke}
        stroke.extend(message.points, is_last=message.is_last)
        commands = tools.TOOLS[message.tool](stroke, self._document.board)
        self._document.execute(commands, message.stroke)
        if kind := tools.SELECTED_AFTER.get(message.tool):
            name = message.marker.strip() if kind == "marker" else ""
            self.selector.select_thing(stroke.ends[1], kind, name)

    def _choose(self, points: list[strokes.Point]) -> None:
        cells = [strokes.nearest_cell(point, self._shape) for point in points]
        if len(cells) > 1:
            self.selector.select_area(shapes.box_between(*cells))
        elif cells and self._shape.geometry.cell_at(*points[0]) is not None:
            self.selector.click(cells[0])
        else:
            self.selector.clear()

    def _move(self, message: messages.MoveSelection) -> None:
        if message.walls:
            (x, y), (to_x, to_y) = message.points
            across, down = strokes.spacing(self._shape)
            self.selector.resize(
                message.walls, (round((to_y - y) / down), round((to_x - x) / across))
            )
            return
        start, end = (strokes.nearest_cell(point, self._shape) for point in message.points)
        if start != end:
            self.selector.move(start, end)

    def _act(self, message: messages.Act) -> None:
        selector, action = self.selector, message.action
        if action in ("copy", "cut"):
            selector.copy()
        if action in ("cut", "delete"):
            selector.delete()
        elif action == "paste":
            selector.paste(strokes.nearest_cell(message.point, self._shape))
        elif action == "turn":
            selector.turn(1)
        elif action in ("mirror", "flip"):
            half_turn = len(self._document.board.grid._straight_sides) // 2
            selector.turn(half_turn if action == "flip" else 0, mirror=True)
        elif action == "reroll":
            selector.reroll()
        elif action in ("hide", "show"):
            selector.set_secret(action == "hide")

    def _describe(self, message: messages.Describe) -> None:
        if (selection := self._selections.get(message.id)) is None:
            raise InputError("That is no longer selected. Select it again.")
        fields = structs.asdict(message)
        del fields["id"], fields["board_id"], fields["stroke"]
        fields["name"] = message.name and message.name.strip()
        # Its form keeps its number when a new name makes it another selection.
        self._selections[message.id] = self.selector.describe(selection, message.stroke, **fields)
