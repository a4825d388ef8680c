"""What one browser tab wants to see, and what it has been sent. It runs on the board's thread."""

from dataclasses import replace

import msgspec

from tilewright.drawing import STYLES
from tilewright.drawing.registry import FALLBACK_STYLE
from tilewright.editor import tools, trips
from tilewright.editor.commands import terrain as commands
from tilewright.editor.document import Document
from tilewright.editor.explorer import Explorer
from tilewright.editor.trips import Trip
from tilewright.errors import InputError, message_of, require_choice
from tilewright.grid import Cell
from tilewright.grid.layouts import COMPASS
from tilewright.routing import MOVEMENTS, Router
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.movement import DIAGONAL_RULES
from tilewright.scene import captions
from tilewright.studio import messages, serializers
from tilewright.studio.messages import Frame, Json, Point, View
from tilewright.studio.tiles import TileStream


class ClientView:
    """Messages change only the state. `next_frame` then sends the latest, so nothing queues up."""

    def __init__(self, document: Document) -> None:
        self._document, self._board_id = document, document.board_id
        self._tiles = TileStream(document.board)
        self._trip = Trip(*trips.default_ends(document.board))
        self._marked_ends = trips.marked_ends(document.board)
        self._shader: serializers.Shader | None = None
        self._moves: Moves | None = None
        self._view: View | None = None
        self._explorer: Explorer | None = None
        self._hovered: Cell | None = None
        self._selected: Cell | None = None
        # For each kind of frame, what the last one sent depended on.
        self._sent: dict[str, object] = {}

    @property
    def style(self) -> str | None:
        return None if self._view is None else self._view.style

    def results(self, kinds: tuple[str, ...] = ()) -> list[object]:
        """The trip's results, or those of `kinds[0]` if the trip shows none of the `kinds`."""
        self._sync_with_document()
        trip = self._trip
        if kinds and trip.shown not in kinds:
            trip = replace(trip, shown=kinds[0])
        return list(trips.answer(trip, self._document).results)

    def _sync_with_document(self) -> None:
        """Another tab may have edited the board, or put another in its place."""
        board = self._document.board
        if self._board_id != self._document.board_id:
            self._board_id, self._tiles = self._document.board_id, TileStream(board)
            start, goal = trips.default_ends(board)
            self._trip = replace(self._trip, start=start, goal=goal)
            self._view = self._explorer = self._hovered = self._selected = None
            self._sent.clear()
        # An end follows its marker when that is moved, and otherwise stays where it was dragged.
        earlier, self._marked_ends = self._marked_ends, trips.marked_ends(board)
        moved: Json = dict(self._marked_ends.items() - earlier.items())
        if moved:
            self._trip = replace(self._trip, **moved)

    def _router(self) -> Router:
        return self._document.router(self._trip.movement(self._document.board))

    def _cell_at(self, point: Point | None) -> Cell | None:
        return None if point is None else self._tiles.shape.geometry.cell_at(*point)

    # Messages from the page

    def handle(self, message: messages.ViewMessage) -> None:
        self._sync_with_document()
        match message:
            case messages.PointerStroke() | messages.SetSides() | messages.EnterAttribute():
                self._edit(message)
            case messages.Undo():
                self._document.undo()
            case messages.Redo():
                self._document.redo()
            case View():
                if message.style is not None:
                    require_choice("style", message.style, STYLES)
                self._view = message
            case messages.Hover():
                self._hovered = self._cell_at(message.point)
            case messages.Select():
                self._selected = self._cell_at(message.point)
            case messages.SetTrip():
                self._set_trip(message)
            case messages.Explore():
                self._explorer = None
                if message.is_on:
                    self._begin_exploring()
            case messages.Walk():
                require_choice("heading", message.heading, COMPASS)
                if self._explorer is not None:
                    self._explorer.walk(message.heading)

    def _edit(
        self, message: messages.PointerStroke | messages.SetSides | messages.EnterAttribute
    ) -> None:
        document, board = self._document, self._document.board
        if message.board_id not in (None, document.board_id):
            raise InputError("Another map took this one's place, so that edit was left out.")
        match message:
            case messages.PointerStroke():
                require_choice("tool", message.tool, tools.TOOLS)
                stroke = tools.Stroke(
                    self._tiles.shape,
                    message.points,
                    message.terrain,
                    message.size,
                    message.marker,
                )
                document.execute(tools.TOOLS[message.tool](stroke, board), message.stroke)
            case messages.SetSides():
                document.execute([commands.SetMask(message.terrain, message.cell, message.mask)])
            case messages.EnterAttribute():
                name, text = message.name.strip(), message.value
                value = None if text is None else tools.parse_attribute(board, name, text)
                document.execute([commands.SetAttribute(name, message.cell, value)])

    def _set_trip(self, message: messages.SetTrip) -> None:
        trip = self._trip
        start = self._cell_at(message.start) or trip.start
        goal = self._cell_at(message.goal) or trip.goal
        if message.shown is None:
            self._trip = replace(trip, start=start, goal=goal)
            return
        require_choice("result", message.shown, trips.QUERIES)
        require_choice("movement", message.movement, MOVEMENTS)
        require_choice("rule for diagonals", message.diagonals, ("", *DIAGONAL_RULES))
        diagonals = message.diagonals or None
        self._trip = Trip(start, goal, message.shown, message.movement, diagonals, message.points)

    def _begin_exploring(self) -> None:
        board, trip = self._document.board, self._trip
        if not self._router().is_free(trip.start):
            raise InputError("The start is blocked. Move it under Route, and then explore.")
        self._explorer = Explorer(board, trip.start, trip.movement(board))

    # Frames to the page

    def _needs(self, kind: str, *inputs: object) -> bool:
        """Whether a frame's inputs have changed since it was sent. It then counts as sent."""
        has_changed, self._sent[kind] = self._sent.get(kind) != inputs, inputs
        return has_changed

    def next_frame(self) -> Frame | None:
        """The most urgent of what the tab lacks, or None if it is up to date."""
        self._sync_with_document()
        self._sync_explorer()
        document, shape = self._document, self._tiles.shape
        board, revision = document.board, document.revision
        if self._needs("board"):
            return serializers.board_frame(document, shape)
        # After an edit, its pixels come before all else.
        if self._view and self._needs("changes", revision) and (frame := self._pixels_frame()):
            return frame
        state = serializers.state_frame(document)
        if self._needs("state", state):
            return state
        cells = {"hovered": self._hovered, "selected": self._selected}
        if self._needs("cells", cells, revision, self._trip.movement(board)):
            described = {
                key: cell and serializers.cell_json(board, cell, self._router(), shape)
                for key, cell in cells.items()
            }
            return Frame({"type": "cells", **described})
        if self._needs("rooms", board.rooms, dict(board.markers)):
            return serializers.rooms_frame(board, shape)
        return self._results_frame() or self._pixels_frame()

    def _sync_explorer(self) -> None:
        """While a token walks, the page gets no pixels but those of what the token knows."""
        board, explorer = self._document.board, self._explorer
        if explorer is not None and self._needs("explored", explorer, self._document.revision):
            explorer.set_board(board)
        shown = board if explorer is None else explorer.shown
        if self._tiles.board is not shown:
            self._tiles = TileStream(shown, None if explorer is None else explorer.style)

    def _results_frame(self) -> Frame | None:
        trip, shape, explorer = self._trip, self._tiles.shape, self._explorer
        revision = self._document.revision
        if self._needs("trip", trip, None if trip.shown == "nothing" else revision):
            answer = trips.answer(trip, self._document)
            self._shader = serializers.shader_of(answer)
            self._moves = next((each for each in answer.results if isinstance(each, Moves)), None)
            if answer.words and trip.shown != "sight":
                board = self._document.board
                answer.words += f" {captions.moves_in_words(board.grid, trip.movement(board))}"
            return serializers.trip_frame(trip, answer, shape)
        if self._needs("moves", self._moves):
            return serializers.moves_frame(self._moves)
        token = explorer and serializers.token_json(explorer, shape)
        if self._needs("token", token):
            return Frame({"type": "token", "token": token})
        shaded = (token, revision) if explorer else self._shader
        if self._view is not None and self._needs("overlay", shaded, shaded and self._view.box):
            shader = serializers.fog_shader(*explorer.look()) if explorer else self._shader
            return serializers.overlay_frame(shader, shape, self._view)
        return None

    def _pixels_frame(self) -> Frame | None:
        view = self._view
        try:
            return None if view is None else self._tiles.next_frame(view)
        except InputError as error:  # the style cannot draw this map, and the fallback draws any
            assert view is not None
            has_fallen_back = view.style == FALLBACK_STYLE
            self._view = (
                None if has_fallen_back else msgspec.structs.replace(view, style=FALLBACK_STYLE)
            )
            return Frame({"type": "error", "words": serializers.for_page(message_of(error))})
