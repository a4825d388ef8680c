"""The board that every tab shares, with its history."""

import json
from collections import deque
from dataclasses import dataclass, field

from tilewright.board import Board, Patch
from tilewright.errors import InputError
from tilewright.io.damage import MALFORMED
from tilewright.routing import Movement, Router
from tilewright.studio.deeds import DEEDS
from tilewright.studio.folder import UNTITLED, Origin
from tilewright.studio.journal import Journal, Recovered
from tilewright.studio.messages import Json

# Undo forgets its oldest steps past either of these. A filled cell takes about 20 bytes.
MOST_STEPS, MOST_CELLS_KEPT = 200, 2**24
# Whole boards that undo can bring back. They are far larger than patches.
MOST_BOARDS, MOST_ROUTERS = 4, 3
# A longer journal begins afresh, so that recovery stays quick.
MOST_LINES = 5000


@dataclass(eq=False)
class Step:
    """One undo step: the patches of a stroke, or the board and origin that another replaced.

    `chapter` tells whether the journal, as it now is, saw the step being made.
    """

    stroke: str
    chapter: int
    cells: int = 0
    patches: list[Patch] = field(default_factory=list)
    replaced: tuple[Board, Origin] | None = None


class Workshop:
    """`revision` grows with every change, and `serial` whenever another board takes its place.

    `trouble` says why work is not being kept, if so.
    """

    def __init__(self, board: Board, origin: Origin, journal: Journal) -> None:
        self.board, self.origin = board, origin
        self.revision, self.serial, self.trouble = 0, 0, ""
        self._journal: Journal | None = None
        self._own_journal = journal
        self._done, self._undone = deque[Step](), list[Step]()
        self._chapter = self._lines = 0
        # The last step that the saved file holds, or the workshop itself before any step.
        self._saved_at: object = self
        self._routers: dict[Movement, Router] = {}

    @classmethod
    def recovered(cls, found: Recovered, journal: Journal) -> tuple["Workshop", bool]:
        """It replays up to any damaged line. The flag tells whether there was none."""
        workshop = cls(found.board, Origin(*found.heading["origin"]), journal)
        workshop._saved_at = None
        try:
            for line in map(json.loads, found.lines):
                if "deeds" in line:
                    workshop.do(line["deeds"], line["stroke"])
                else:
                    workshop.travel(is_undo=line["is_undo"])
        except MALFORMED:
            return workshop, False
        return workshop, True

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def is_unsaved(self) -> bool:
        return self._saved_at is not self._position()

    @property
    def has_edits(self) -> bool:
        """A map as it was generated or uploaded is unsaved too, but can be had again."""
        return self.is_unsaved and not (self._done and self._done[-1].replaced)

    def _position(self) -> object:
        return self._done[-1] if self._done else self

    def router(self, movement: Movement) -> Router:
        """It follows the board's edits."""
        router = self._routers.pop(movement, None) or Router(self.board, movement)
        self._routers = dict(list(self._routers.items())[1 - MOST_ROUTERS :]) | {movement: router}
        return router

    # Changes

    def do(self, deeds: list[Json], stroke: str) -> None:
        """All of them or none. Pieces of one stroke join into one step."""
        last = self._done[-1] if self._done else None
        if self._lines >= MOST_LINES and not (stroke and last and last.stroke == stroke):
            self.begin_journal()
        with self.board.edit() as edit:
            for deed in deeds:
                facts = {key: value for key, value in deed.items() if key != "deed"}
                DEEDS[deed["deed"]](self.board, edit, **facts)
        if not edit.patch:
            return
        is_same_stroke = last and (last.stroke, last.chapter) == (stroke, self._chapter)
        if not (stroke and is_same_stroke) or self._undone:
            self._push(Step(stroke, self._chapter))
        self._done[-1].patches.append(edit.patch)
        self._done[-1].cells += sum(window.area for window in edit.patch.windows)
        self._forget_oldest()
        self.revision += 1
        self._note({"deeds": deeds, "stroke": stroke})

    def _push(self, step: Step) -> None:
        self._done.append(step)
        self._undone.clear()

    def _forget_oldest(self) -> None:
        done = self._done
        while len(done) > 1 and (
            len(done) > MOST_STEPS
            or sum(step.cells for step in done) > MOST_CELLS_KEPT
            or sum(step.replaced is not None for step in done) > MOST_BOARDS
        ):
            done.popleft()
            if self._saved_at is self:
                self._saved_at = None

    def replace(self, board: Board, origin: Origin) -> None:
        step = Step("", self._chapter, replaced=(board, origin))
        self._push(step)
        self._swap(step)
        self._forget_oldest()
        if origin != UNTITLED:
            self._saved_at = step
        self.begin_journal()

    def _swap(self, step: Step) -> None:
        assert step.replaced is not None
        (self.board, self.origin), step.replaced = step.replaced, (self.board, self.origin)
        self.serial += 1
        self._routers.clear()
        self.revision += 1

    def travel(self, *, is_undo: bool) -> None:
        """Undo or redo one step."""
        source, target = (self._done, self._undone) if is_undo else (self._undone, self._done)
        if not source:
            raise InputError(f"There is nothing to {'undo' if is_undo else 'redo'}.")
        step = source.pop()
        target.append(step)
        if step.replaced is not None:
            self._swap(step)
        for patch in step.patches[::-1] if is_undo else step.patches:
            self.board.redo(patch.inverse() if is_undo else patch)
        self.revision += 1
        if step.replaced is None and step.chapter == self._chapter:
            self._note({"is_undo": is_undo})
        else:
            self.begin_journal()

    def mark_saved(self, origin: Origin, serial: int, revision: int) -> None:
        """The file holds the board as it was at `revision`. Edits may have come since."""
        if serial == self.serial:
            self.origin = origin
            self._saved_at = self._position() if revision == self.revision else None
            self.begin_journal()

    # The journal

    def begin_journal(self) -> None:
        self._chapter, self._lines = self._chapter + 1, 0
        heading = {"origin": self.origin, "is_unsaved": self.is_unsaved}
        try:
            self._own_journal.begin(self.board, heading)
            self._journal, self.trouble = self._own_journal, ""
        except (InputError, OSError) as error:
            self._give_up(error)

    def _note(self, line: Json) -> None:
        try:
            if self._journal is not None:
                self._journal.add(line | {"is_unsaved": self.is_unsaved})
                self._lines += 1
        except InputError as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self._journal = None
        self.trouble = f"Unsaved work will not survive this server. {error}"

    def close(self) -> None:
        if not self.is_unsaved:
            self._own_journal.discard()
        self._own_journal.release()
