"""The board that is being edited, with its undo history, and its recovery after a crash."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from tilewright import api
from tilewright.api import formats
from tilewright.board import Board, Patch
from tilewright.editor.commands import Command
from tilewright.editor.commands.moving import Clip
from tilewright.editor.folder import UNTITLED, Folder, Origin
from tilewright.editor.journal import Journal, JournalEntry, UnsavedWork, parse_line
from tilewright.editor.user_tiles import with_tileset
from tilewright.errors import InputError, for_shell, message_of
from tilewright.grid import Grid
from tilewright.io.format import ReadOptions
from tilewright.io.kept_tilesets import FORMAT as TILESET
from tilewright.io.questions import READING_OPTIONS
from tilewright.routing import Movement, Router

# Undo forgets its oldest steps past either of these. A filled cell takes about 20 bytes.
MAX_STEPS, MAX_CELLS_KEPT = 200, 2**24
# A cell of a whole board that undo can bring back counts as this many.
BOARD_WEIGHT = 4
MAX_ROUTERS = 3
# A longer journal is restarted from a new snapshot, so that recovery stays quick.
MAX_ENTRIES = 5000
# The seed of the world that opens when no map is named.
FIRST_SEED = 10
EMPTY_SHAPE = (10, 14)
OWN_EXTENSION = ".twmap"
# The formats of attachments that hold all of a board when they are written back.
WRITTEN_BACK = ("tiled", "ldtk")


@dataclass(eq=False)
class UndoStep:
    """The patches of one stroke, or else the board and origin that another board replaced.

    `position` names the state of the document after the step. `snapshot` is the number of the
    journal's snapshot when it was made: a replay can undo only the steps made since the latest.
    """

    position: int
    stroke: str
    snapshot: int
    cells: int = 0
    patches: list[Patch] = field(default_factory=list)
    # With the position at which that board equals its file.
    replaced: tuple[Board, Origin, int | None] | None = None
    # Whether the new board is the user's work, as a resized one is.
    is_edit: bool = True


class Document:
    """`revision` grows with every change, and `board_id` whenever another board takes its place.

    Nothing is journaled before `restart_journal`. If the journal fails, `journal_error` says why.
    """

    def __init__(self, board: Board, origin: Origin, journal: Journal) -> None:
        self.board, self.origin, self.journal = board, origin, journal
        self.revision, self.board_id, self.journal_error = 0, 0, ""
        self.clipboard: Clip | None = None
        self._is_journaling = False
        self._snapshot = self._entries = 0
        self._undo_stack, self._redo_stack = deque[UndoStep](), list[UndoStep]()
        # The `_position` at which the board equals its file, or None if there is no such one.
        self._saved_position: int | None = 0
        self._oldest_position = 0
        self._routers = LRUCache[Movement, Router](MAX_ROUTERS)

    @classmethod
    def replay(cls, work: UnsavedWork, journal: Journal) -> tuple["Document", bool]:
        """The document up to any damaged line, and whether every line was replayed."""
        document = cls(work.board, work.origin, journal)
        document._saved_position = None if work.began_unsaved else 0
        try:
            for line in work.lines:
                entry = parse_line(line, JournalEntry)
                if entry.is_undo is None:
                    document.execute(entry.commands, entry.stroke)
                else:
                    document._step(is_undo=entry.is_undo)
        except InputError:
            return document, False
        return document, True

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    @property
    def is_unsaved(self) -> bool:
        return self._saved_position != self._position

    @property
    def has_edits(self) -> bool:
        """A map as it was generated or uploaded is unsaved too, but can be had again."""
        return self.is_unsaved and (not self._undo_stack or self._undo_stack[-1].is_edit)

    @property
    def name(self) -> str:
        """That of its file, or of the upload that it came from, or ""."""
        path = self.board.source and self.board.source.path
        return self.origin.name or (path.name if path else "")

    @property
    def save_extension(self) -> str:
        """A map from a tile editor is saved as such, as that keeps all of it. Others as ours."""
        own = (each for each in self.board.attachments.values() if each.format in WRITTEN_BACK)
        if self.origin.name.lower().endswith(OWN_EXTENSION):
            return OWN_EXTENSION
        return next((Path(each.name).suffix.lower() for each in own), OWN_EXTENSION)

    def is_own_format(self, path: Path) -> bool:
        return path.suffix.lower() in (OWN_EXTENSION, self.save_extension)

    @property
    def can_save_in_place(self) -> bool:
        return self.is_own_format(Path(self.origin.name))

    @property
    def _position(self) -> int:
        """The place in the history, which undo and redo come back to."""
        return self._undo_stack[-1].position if self._undo_stack else self._oldest_position

    def router(self, movement: Movement) -> Router:
        """A router that follows the board's edits."""
        if movement not in self._routers:
            self._routers[movement] = Router(self.board, movement)
        return self._routers[movement]

    # Changes

    def execute(self, commands: list[Command], stroke: str = "") -> None:
        """Apply all the commands or none. Calls that name the same stroke are one undo step."""
        last = self._undo_stack[-1] if self._undo_stack else None
        continued = last if stroke and last and last.stroke == stroke else None
        if self._entries >= MAX_ENTRIES and continued is None:
            self.restart_journal()
        with self.board.edit() as edit:
            for command in commands:
                command.apply(self.board, edit)
        if not edit.patch:
            return
        if continued is None or continued.snapshot != self._snapshot or self._redo_stack:
            self._push(UndoStep(self.revision + 1, stroke, self._snapshot))
        step = self._undo_stack[-1]
        step.patches.append(edit.patch)
        step.cells += sum(window.area for window in edit.patch.windows)
        self._trim_history()
        self.revision += 1
        self._record(JournalEntry(self.is_unsaved, commands, stroke))

    def amend(self, commands: list[Command], stroke: str) -> None:
        """Execute them in place of the last step, if that has this stroke."""
        if not (self._undo_stack and self._undo_stack[-1].stroke == stroke):
            self.execute(commands, stroke)
            return
        self.undo()
        try:
            self.execute(commands, stroke)
        except InputError:
            self.redo()
            raise

    def replace_board(self, board: Board, origin: Origin, *, is_edit: bool = False) -> None:
        """Take a board that was opened, generated or made from this one, as an undo step."""
        position = self.revision + 1
        saved = None if origin == UNTITLED or is_edit else position
        cells = BOARD_WEIGHT * self.board.grid.window.area
        step = UndoStep(position, "", self._snapshot, cells, [], (board, origin, saved), is_edit)
        self._push(step)
        self._swap_board(step)
        self._trim_history()
        self.restart_journal()

    def rework(self, rework: Callable[[Board], Board]) -> None:
        """Take a board that is made from this one. It keeps the file if that can still hold it."""
        if (new := rework(self.board)) is not self.board:
            is_whole = self.board.attachments.keys() - {TILESET} <= new.attachments.keys()
            has_file = is_whole or self.origin.name.lower().endswith(OWN_EXTENSION)
            new.source = self.board.source if has_file else None
            self.replace_board(new, self.origin if has_file else UNTITLED, is_edit=True)

    def undo(self) -> None:
        self._step(is_undo=True)

    def redo(self) -> None:
        self._step(is_undo=False)

    def mark_saved(self, origin: Origin, board_id: int, revision: int) -> None:
        """The file holds the board as it was at `revision`. Edits may have come since."""
        if board_id == self.board_id:
            self.origin = origin
            for steps in (self._undo_stack, self._redo_stack):
                is_same_map = True
                for step in reversed(steps):
                    is_same_map &= step.is_edit
                    if step.replaced and step.replaced[1].name == origin.name:  # its file is gone
                        board, earlier, _ = step.replaced
                        step.replaced = board, origin if is_same_map else earlier, None
            self._saved_position = self._position if revision == self.revision else None
            self.restart_journal()

    def _step(self, *, is_undo: bool) -> None:
        source = self._undo_stack if is_undo else self._redo_stack
        if not source:
            raise InputError(f"There is nothing to {'undo' if is_undo else 'redo'}.")
        step = source.pop()
        (self._redo_stack if is_undo else self._undo_stack).append(step)
        if step.replaced is not None:
            self._swap_board(step)
        for patch in step.patches[::-1] if is_undo else step.patches:
            (self.board.undo if is_undo else self.board.redo)(patch)
        self.revision += 1
        if step.replaced is None and step.snapshot == self._snapshot:
            self._record(JournalEntry(self.is_unsaved, is_undo=is_undo))
        else:
            self.restart_journal()

    def _push(self, step: UndoStep) -> None:
        self._undo_stack.append(step)
        self._redo_stack.clear()

    def _trim_history(self) -> None:
        steps = self._undo_stack
        while len(steps) > 1 and (
            len(steps) > MAX_STEPS or sum(step.cells for step in steps) > MAX_CELLS_KEPT
        ):
            self._oldest_position = steps.popleft().position

    def _swap_board(self, step: UndoStep) -> None:
        assert step.replaced is not None
        outgoing = self.board, self.origin, self._saved_position
        (self.board, self.origin, self._saved_position), step.replaced = step.replaced, outgoing
        self.board_id += 1
        self.revision += 1
        self._routers.clear()

    # The journal

    def restart_journal(self) -> None:
        self._snapshot, self._entries = self._snapshot + 1, 0
        try:
            self.journal.restart(self.board, self.origin, is_unsaved=self.is_unsaved)
            self._is_journaling, self.journal_error = True, ""
        except (InputError, OSError) as error:
            self._stop_journaling(error)

    def resume_journal(self, work: UnsavedWork) -> None:
        """Go on with the one that was replayed, so that its undo steps outlive another restart."""
        try:
            self.journal.resume()
            self._is_journaling, self._entries = True, len(work.lines)
        except InputError as error:
            self._stop_journaling(error)

    def _record(self, entry: JournalEntry) -> None:
        try:
            if self._is_journaling:
                self.journal.append(entry)
                self._entries += 1
        except InputError as error:
            self._stop_journaling(error)

    def _stop_journaling(self, error: Exception) -> None:
        self._is_journaling = False
        self.journal_error = f"Unsaved work will not survive this server. {error}"

    def close(self) -> None:
        if not self.is_unsaved:
            self.journal.discard()
        self.journal.unlock()


def open_document(
    folder: Folder, options: ReadOptions, tileset: Path | None = None
) -> tuple[Document, list[str], InputError | None]:
    """Any unsaved work, or else the map that was named, or a new world; and notes for the user.

    If the map needs an answer to be read, its question comes last, and an empty map opens.
    """
    journal, notes, question = Journal(folder), list[str](), None
    journal.lock()
    try:
        document = _recover(journal, notes) or Document(*_first_board(folder, options), journal)
        if tileset is not None:
            document.board.attachments = with_tileset(document.board, tileset).attachments
    except InputError as error:
        if not is_answerable(error):
            journal.unlock()
            folder.clean_up()
            raise
        document, question = Document(Board(Grid(*EMPTY_SHAPE)), UNTITLED, journal), error
    if not document._is_journaling:
        document.restart_journal()
    for name in journal.others_unsaved():
        command = f"tilewright studio {for_shell(name)}" if name else "tilewright studio"
        notes.append(f"Other unsaved work in this folder opens with `{command}`.")
    return document, notes, question


def is_answerable(refusal: InputError) -> bool:
    """Whether an option of reading could open the file."""
    return any(each.name in READING_OPTIONS for each in message_of(refusal).options)


def _first_board(folder: Folder, options: ReadOptions) -> tuple[Board, Origin]:
    if not folder.launched_on:
        return api.generate("world", seed=FIRST_SEED), UNTITLED
    path = folder.path / folder.launched_on
    origin = folder.origin_of(path)  # first, so that a change during the reading is noticed
    return formats.load(path, options), origin


def _recover(journal: Journal, notes: list[str]) -> Document | None:
    try:
        if (work := journal.unsaved_work()) is None:
            journal.take_over()
            work = journal.unsaved_work()
    except InputError as error:
        kept = journal.set_aside()
        notes.append(f"Unsaved work could not be recovered ({error}). It is kept in {kept}.")
        return None
    if work is None:
        return None
    document, is_complete = Document.replay(work, journal)
    notes.append(f"Your unsaved work on {document.origin.name or 'a new map'} was recovered.")
    if is_complete:
        document.resume_journal(work)
    else:
        notes.append(f"Its last edits were damaged, and are kept in {journal.set_aside()}.")
    return document
