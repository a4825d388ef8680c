"""What one browser tab wants to see, and what it has been sent. It runs on the board's thread."""

from collections.abc import Callable
from dataclasses import replace

import msgspec

from tilewright.board import Board
from tilewright.drawing import STYLES
from tilewright.drawing.registry import FALLBACK_STYLE
from tilewright.editor import strokes, table, trips, user_tiles
from tilewright.editor.document import Document
from tilewright.editor.explorer import Explorer
from tilewright.editor.folder import Folder
from tilewright.editor.trips import Trip
from tilewright.errors import InputError, Option, message_of, require_choice
from tilewright.grid import Cell
from tilewright.grid.layouts import COMPASS
from tilewright.routing import MOVEMENTS, Router
from tilewright.routing.crowds.moves import Moves
from tilewright.routing.movement import DIAGONAL_RULES
from tilewright.scene import Scene, captions
from tilewright.studio import forms, messages, overlays, serializers
from tilewright.studio.editing import EditHandler
from tilewright.studio.messages import Frame, Json, Point, View
from tilewright.studio.tiles import TileStream

TABLE_TOOLS = ("reveal", "cover", "party", "open_door")


class ClientView:
    """Messages change only the state. `next_frame` then sends the latest, so nothing queues up.

    It outlives its tab's connection. `handled` is the number of the last message that it got.
    """

    def __init__(
        self, document: Document, folder: Folder, as_flag: Callable[[Option], str]
    ) -> None:
        self._document, self._folder, self._as_flag = document, folder, as_flag
        self.handled = 0
        self._trip = Trip(**trips.default_ends(document.board))
        self._marked_ends = trips.marked_ends(document.board)
        self._shader: overlays.Shader | None = None
        self._overlay: overlays.Shader | None = None
        self._moves: Moves | None = None
        self._is_exploring = False
        self._take_board()

    def _take_board(self) -> None:
        self._board_id = self._document.board_id
        self._explorer: Explorer | None = None
        self._hovered: Cell | None = None
        self._selected: Cell | None = None
        self.forget_sent()
        self._edits = EditHandler(self._document, self._tiles.shape, self._folder)

    def forget_sent(self) -> None:
        """After a lost connection, no one knows which frames the tab got."""
        self._tiles = TileStream(self._document.board.grid)
        self._scene = Scene(self._document.board)
        self._view: View | None = None
        self._answers: list[Frame] = []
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
            self._trip = replace(self._trip, **trips.default_ends(board))
            self._take_board()
        # An end follows its marker when that is moved, and otherwise stays where it was dragged.
        earlier, self._marked_ends = self._marked_ends, trips.marked_ends(board)
        if moved := dict(self._marked_ends.items() - earlier.items()):
            self._trip = replace(self._trip, **moved)

    def answer(self, frame: Frame) -> None:
        """It is sent after the board that it is about."""
        self._sync_with_document()
        self._answers.append(frame)

    def _router(self) -> Router:
        return self._document.router(self._trip.movement(self._document.board))

    def _cell_at(self, point: Point | None) -> Cell | None:
        return None if point is None else self._tiles.shape.geometry.cell_at(*point)

    # Messages from the page

    def handle(self, message: messages.ViewMessage) -> None:
        self._sync_with_document()
        match message:
            case View():
                if message.style is not None:
                    require_choice("style", message.style, STYLES)
                self._view = message
            case messages.Hover():
                self._hovered = self._cell_at(message.point)
            case messages.Select():
                self._selected = self._cell_at(message.point)
            case messages.Pick():
                cell = strokes.nearest_cell(message.point, self._tiles.shape)
                self.answer(serializers.picked_frame(self._document.board, cell))
            case messages.SetTrip():
                self._set_trip(message)
            case messages.Explore():
                self._explore(message)
            case messages.Walk():
                require_choice("heading", message.heading, COMPASS)
                if self._is_exploring and self._explorer is not None:
                    self._explorer.walk(message.heading)
            case _:
                self._edit(message)

    def _edit(self, message: messages.EditMessage) -> None:
        try:
            self._edits.handle(message)
        except InputError:  # the forms then show again what the map has kept
            for kind in ("cells", "selection", "state", "countries"):
                self._sent.pop(kind, None)
            raise

    def _set_trip(self, message: messages.SetTrip) -> None:
        trip, goal = self._trip, self._cell_at(message.goal)
        start, goals = self._cell_at(message.start) or trip.start, (goal,) if goal else trip.goals
        if message.shown is None:
            self._trip = replace(trip, start=start, goals=goals)
            return
        require_choice("result", message.shown, trips.QUERIES)
        require_choice("movement", message.movement, ("", *MOVEMENTS))
        require_choice("rule for diagonals", message.diagonals, ("", *DIAGONAL_RULES))
        self._trip = Trip(
            start,
            goals,
            message.shown,
            preset=message.movement,
            diagonals=message.diagonals or None,
            points=message.points,
            radius=message.radius,
            units=message.units,
        )

    def _explore(self, message: messages.Explore) -> None:
        board, trip = self._document.board, replace(self._trip, shown="nothing")
        self._is_exploring = message.is_on
        if message.is_on and (message.restarts or self._explorer is None):
            self._explorer = None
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
        document = self._document
        if self._needs("board"):
            recipe = document.board.recipe
            code = recipe and forms.code_for(recipe, self._as_flag)
            return serializers.board_frame(document, self._tiles.shape, code)
        if self._answers:
            return self._answers.pop(0)
        if refusal := self._sync_scene():
            return refusal
        # After an edit, its pixels come before all else.
        if (
            self._view
            and self._needs("changes", document.revision)
            and (frame := self._pixels_frame())
        ):
            return frame
        return (
            self._forms_frame()
            or self._marks_frame()
            or self._results_frame()
            or self._pixels_frame()
        )

    def _sync_scene(self) -> Frame | None:
        """For players or an explorer, the page gets no pixels but those of what they know."""
        board, revision, view = self._document.board, self._document.revision, self._view
        explorer, refusal = self._explorer if self._is_exploring else None, None
        if explorer is not None and self._needs("explored", explorer, revision):
            explorer.set_board(board)
        if view is not None and view.for_players:
            explorer = None
            if self._needs("scene", revision, view.public):
                try:
                    self._scene = table.players_scene(board, view.public)
                except InputError as error:
                    self._scene, refusal = Scene(Board(board.grid)), _error_frame(error)
        elif self._needs("scene", id(shown := explorer.shown if explorer else board)):
            self._scene = Scene(shown)
        tileset = user_tiles.tileset_of(board)
        self._tiles.show(
            self._scene,
            is_private=self._scene.board is not board,
            tileset=tileset,
            usual_style=explorer.style if explorer and not tileset else None,
        )
        return refusal

    def _forms_frame(self) -> Frame | None:
        document, shape, tool = self._document, self._tiles.shape, self._view and self._view.tool
        board, revision = document.board, document.revision
        if self._needs("terrains", board._contents.terrains):
            return serializers.terrains_frame(board)
        if self._needs("state", state := serializers.state_frame(document)):
            return state
        selection = self._edits.selector.selection
        if self._needs("selection", selection, selection and revision):
            described = selection and serializers.selection_json(board, selection, shape)
            number = selection and self._edits.selection_id(selection)
            return Frame({"type": "selection", "id": number, "selection": described})
        cells = {"hovered": self._hovered, "selected": self._selected}
        if self._needs("cells", cells, revision, self._trip.movement(board)):
            described = {
                key: cell and serializers.cell_json(board, cell, self._router(), shape)
                for key, cell in cells.items()
            }
            return Frame({"type": "cells", **described})
        if tool == "country" and self._needs("countries", revision):
            return serializers.countries_frame(board)
        return None

    def _marks_frame(self) -> Frame | None:
        """These take time on a large map, so they are sent only while they are shown."""
        document, shape, tool = self._document, self._tiles.shape, self._view and self._view.tool
        rooms = document.board.rooms if tool == "room" else ()
        if self._needs("rooms", rooms):
            return serializers.rooms_frame(rooms, shape)
        style = STYLES[self._tiles.style]
        if self._needs("markers", style, None if style.draws_furniture else document.revision):
            return serializers.markers_frame(document.board, style, shape)
        return None

    def _results_frame(self) -> Frame | None:
        trip, shape, board = self._trip, self._tiles.shape, self._document.board
        revision, explorer = self._document.revision, self._is_exploring and self._explorer
        if self._needs("trip", trip, None if trip.shown == "nothing" else revision):
            answer = trips.answer(trip, self._document)
            self._shader, legend = overlays.shader_of(answer)
            self._moves = next((each for each in answer.results if isinstance(each, Moves)), None)
            if answer.words and trip.shown != "sight":
                answer.words += f" {captions.moves_in_words(board.grid, trip.movement(board))}"
            return serializers.trip_frame(trip, answer, legend, shape)
        if self._needs("moves", self._moves):
            return serializers.moves_frame(self._moves)
        token = serializers.token_json(explorer, shape) if explorer else None
        if self._needs("token", token):
            return Frame({"type": "token", "token": token})
        return self._overlay_frame(self._view, token) if self._view else None

    def _overlay_frame(self, view: View, token: Json | None) -> Frame | None:
        board, revision, tool = self._document.board, self._document.revision, view.tool
        has_own = bool(token) or tool == "secret" or tool in TABLE_TOOLS
        shaded = (token, tool, revision) if has_own else self._shader
        if self._needs("shader", shaded, view.for_players):
            if view.for_players:
                self._overlay = None
            elif token and self._explorer:
                self._overlay = overlays.fog_shader(*self._explorer.look())
            elif tool in TABLE_TOOLS:
                self._overlay = overlays.veil_shader(board)
            else:
                self._overlay = overlays.secrets_shader(board) if tool == "secret" else self._shader
        if self._needs("overlay", self._overlay, self._overlay and view.box):
            return overlays.overlay_frame(self._overlay, self._tiles.shape, view)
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
            return _error_frame(error)


def _error_frame(error: InputError) -> Frame:
    return Frame({"type": "error", "words": forms.for_page(message_of(error))})
