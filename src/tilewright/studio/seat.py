"""One tab's view of the workshop. Everything here runs on the board's thread."""

from dataclasses import replace

from tilewright.drawing import STYLES
from tilewright.drawing.options import FALLBACK_STYLE
from tilewright.errors import InputError
from tilewright.grid import Cell
from tilewright.grid.layouts import COMPASS
from tilewright.routing import Router
from tilewright.routing.crowds.moves import Moves
from tilewright.studio import crowds, facts, overlays, trips
from tilewright.studio.explorer import Explorer
from tilewright.studio.messages import Json, Message
from tilewright.studio.overlays import Overlay
from tilewright.studio.painter import Frame, Painter, View
from tilewright.studio.tools import deeds_of
from tilewright.studio.trips import Answer, Trip
from tilewright.studio.workshop import Workshop

LARGEST_MASK = 256
EDITS = ("stroke", "set_sides", "set_attribute")


class Seat:
    """Commands only change what is wanted. `next_frame` sends the latest, and nothing stale."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._serial = workshop, workshop.serial
        self._painter = Painter(workshop.board)
        self._trip = Trip(*trips.usual_ends(workshop.board))
        self._marked_ends = trips.marked_ends(workshop.board)
        self._overlay: Overlay | None = None
        self._moves: Moves | None = None
        self._view: View | None = None
        self._explorer: Explorer | None = None
        self._hovered: Cell | None = None
        self._selected: Cell | None = None
        # For each kind of frame, what the last one sent depended on.
        self._told: dict[str, object] = {}
        self.commands = {
            "view": self._look,
            "hover": self._hover,
            "select": self._select,
            "stroke": self._stroke,
            "set_sides": self._set_sides,
            "set_attribute": self._set_attribute,
            "undo": lambda _: workshop.travel(is_undo=True),
            "redo": lambda _: workshop.travel(is_undo=False),
            "trip": self._ask,
            "explore": self._explore,
            "walk": self._walk,
        }

    @property
    def style(self) -> str | None:
        return self._view and self._view.style

    def results(self, kinds: tuple[str, ...] = ()) -> tuple[object, ...]:
        """For the board as it now is. If `kinds` lacks what is shown, the first of them."""
        self._follow_board()
        is_fit = not kinds or self._trip.shown in kinds
        return self._answer(self._trip if is_fit else replace(self._trip, shown=kinds[0])).results

    def _answer(self, trip: Trip) -> Answer:
        router = self._router() if trip.shown != "nothing" else None
        return trips.answer(trip, self._workshop.board, router, self._painter.plan)

    def obey(self, kind: str, message: Message) -> None:
        self._follow_board()
        is_aimed = kind in EDITS and message.has("serial")
        if is_aimed and message.number("serial") != self._workshop.serial:
            raise InputError("Another map took this one's place, so that edit was left out.")
        self.commands[kind](message)

    def _follow_board(self) -> None:
        board = self._workshop.board
        if self._serial != self._workshop.serial:
            self._serial = self._workshop.serial
            self._painter, self._trip = Painter(board), self._trip.on(board)
            self._view = self._explorer = self._hovered = self._selected = None
            self._told.clear()
        # An end follows its marker when that is moved, and otherwise stays where it was dragged.
        earlier, self._marked_ends = self._marked_ends, trips.marked_ends(board)
        moved: Json = dict(self._marked_ends.items() - earlier.items())
        if moved:
            self._trip = replace(self._trip, **moved)

    def _router(self) -> Router:
        return self._workshop.router(self._trip.movement(self._workshop.board))

    # Commands

    def _look(self, message: Message) -> None:
        style = message.choice("style", STYLES) if message.has("style") else None
        self._view = View(tuple(message.numbers("box", 4)), message.number("zoom"), style)

    def _cell_at(self, message: Message) -> Cell | None:
        return (
            self._painter.plan.geometry.cell_at(*message.point("point"))
            if message.has("point")
            else None
        )

    def _hover(self, message: Message) -> None:
        self._hovered = self._cell_at(message)

    def _select(self, message: Message) -> None:
        self._selected = self._cell_at(message)

    def _stroke(self, message: Message) -> None:
        deeds = deeds_of(message, self._workshop.board, self._painter.plan)
        self._workshop.do(deeds, message.text("stroke"))

    def _set_sides(self, message: Message) -> None:
        deed = {
            "deed": "set_mask",
            "terrain": message.text("terrain"),
            "cell": message.cell("cell"),
        }
        self._workshop.do([deed | {"mask": message.whole("mask", 0, LARGEST_MASK)}], "")

    def _set_attribute(self, message: Message) -> None:
        name, board = message.text("name").strip(), self._workshop.board
        value = (
            facts.typed_value(board, name, message.text("value")) if message.has("value") else None
        )
        self._workshop.do(
            [{"deed": "set_attribute", "name": name, "cell": message.cell("cell"), "value": value}],
            "",
        )

    def _ask(self, message: Message) -> None:
        self._trip = self._trip.changed_by(message, self._painter.plan)

    def _explore(self, message: Message) -> None:
        board, trip = self._workshop.board, self._trip
        self._explorer = None
        if message.flag("is_on"):
            if not self._router().is_free(trip.start):
                raise InputError("The start is blocked. Move it under Route, and then explore.")
            self._explorer = Explorer(board, trip.start, trip.movement(board))

    def _walk(self, message: Message) -> None:
        heading = message.choice("heading", COMPASS)
        if self._explorer is not None:
            self._explorer.walk(heading)

    # Frames

    def _is_news(self, kind: str, *causes: object) -> bool:
        is_news, self._told[kind] = self._told.get(kind) != causes, causes
        return is_news

    def next_frame(self) -> Frame | None:
        """The most urgent of what the tab has not been told, or None if it knows everything."""
        self._follow_board()
        workshop, plan = self._workshop, self._painter.plan
        board, revision = workshop.board, workshop.revision
        self._follow_explorer()
        if self._is_news("board"):
            own = {"serial": workshop.serial, "savedMoves": crowds.settings_of(board)}
            return Frame(facts.board_facts(board, plan) | own)
        # After an edit, its pixels come before all else.
        if (
            self._view
            and self._is_news("changes", revision)
            and (frame := self._pixels(self._view))
        ):
            return frame
        state = self._state()
        if self._is_news("state", state):
            return Frame(state)
        if self._is_news(
            "cells", self._hovered, self._selected, revision, self._trip.movement(board)
        ):
            cells = {"hovered": self._hovered, "selected": self._selected}
            return Frame(
                {"type": "cells"}
                | {
                    key: cell and facts.cell_facts(board, cell, self._router(), plan)
                    for key, cell in cells.items()
                }
            )
        if self._is_news("rooms", board.rooms, dict(board.markers)):
            return Frame(facts.room_facts(board, plan))
        return self._results() or (self._view and self._pixels(self._view))

    def _follow_explorer(self) -> None:
        """While a token walks, the page gets no pixels but those of what the token knows."""
        board, explorer = self._workshop.board, self._explorer
        if explorer is not None and self._is_news("explored", explorer, self._workshop.revision):
            explorer.follow(board)
        shown = board if explorer is None else explorer.shown
        if self._painter.board is not shown:
            self._painter = Painter(shown, None if explorer is None else explorer.style)

    def _state(self) -> Json:
        workshop = self._workshop
        return {
            "type": "state",
            "name": workshop.origin.name,
            "isUnsaved": workshop.is_unsaved,
            "canUndo": workshop.can_undo,
            "canRedo": workshop.can_redo,
            "trouble": workshop.trouble,
        }

    def _results(self) -> Frame | None:
        workshop, plan, explorer = self._workshop, self._painter.plan, self._explorer
        if self._is_news("trip", self._trip, self._trip.shown != "nothing" and workshop.revision):
            answer = self._answer(self._trip)
            self._overlay, self._moves = answer.overlay, answer.moves
            return Frame(answer.facts)
        if self._is_news("moves", self._moves):
            return crowds.frame_of(self._moves)
        token = explorer and {
            "center": plan.geometry.center(explorer.cell),
            "words": explorer.words,
            "keys": list(explorer.keys),
            "steps": explorer.steps,
        }
        if self._is_news("token", token):
            return Frame({"type": "token", "token": token})
        source = (token, workshop.revision) if explorer else self._overlay
        if self._view is not None and self._is_news("overlay", source, source and self._view.box):
            overlay = explorer.overlay() if explorer else self._overlay
            return overlays.frame_of(overlay, plan, self._view)
        return None

    def _pixels(self, view: View) -> Frame | None:
        try:
            return self._painter.next_frame(view)
        except InputError as error:  # the style cannot draw this map, and plain draws any
            self._view = (
                view._replace(style=FALLBACK_STYLE) if view.style != FALLBACK_STYLE else None
            )
            return Frame({"type": "error", "words": str(error)})
