"""What the tabs share: the folder, the document, its one thread, and the worker processes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

from tilewright import files
from tilewright.editor.document import open_document
from tilewright.editor.folder import Folder
from tilewright.editor.table import choices_to_show
from tilewright.errors import InputError, Option, message_of
from tilewright.io.format import ReadOptions
from tilewright.log import log
from tilewright.studio.client_view import ClientView
from tilewright.studio.forms import answers_to, for_page
from tilewright.studio.messages import Json
from tilewright.studio.problems import find_problems
from tilewright.workers import WorkerPool

Result = TypeVar("Result")

# One for a map, and one for the thumbnails of other seeds.
WORKERS = 2
TABS_REMEMBERED = 8


class Listener(Protocol):
    def notify(self) -> None: ...

    def stop(self) -> None: ...


class Studio:
    """`listeners` are told of any change. `greeting` is for the first tab that opens.

    `as_flag` is the command line's wording of an option, for the command that the page shows.
    """

    def __init__(
        self,
        folder: Folder,
        options: ReadOptions,
        as_flag: Callable[[Option], str],
        tileset: Path | None = None,
    ) -> None:
        self.folder, self._as_flag = folder, as_flag
        self.listeners: dict[ClientView, Listener] = {}
        self.preview_lock = asyncio.Lock()
        # A process with threads cannot safely be forked.
        self.workers = WorkerPool(WORKERS, "spawn")
        self._thread = ThreadPoolExecutor(1, "board")
        self._clients = LRUCache[str, ClientView](TABS_REMEMBERED)
        self._findings: tuple[int, asyncio.Future[Json]] | None = None
        self.document, notes, self._refusal = self._confined(
            open_document, folder, options, tileset
        )
        self.greeting = " ".join(notes)
        if self.greeting:
            log.warning("%s", self.greeting)
        self._first_revision = self.document.revision

    def client_for(self, tab: str = "") -> ClientView:
        """A tab that comes back gets the view that it had."""
        if not tab or tab not in self._clients:
            self._clients[tab] = ClientView(self.document, self.folder, self._as_flag)
        return self._clients[tab]

    def first_question(self) -> Json | None:
        """What to ask a tab that opens: how to read the map, or if recovered work hides a newer."""
        document, name = self.document, self.document.origin.name
        if document.revision != self._first_revision:
            return None
        if self._refusal:
            return self.question_about(self.folder.launched_on, self._refusal)
        if not (document.is_unsaved and self.folder.has_changed(document.origin)):
            return None
        return {
            "type": "confirm",
            "words": f"{name} has been changed by another program since your unsaved work on it, "
            "which is what you see. Cancel keeps that work.",
            "action": "Discard it, and open the file",
            "request": {"type": "open", "name": name, "is_sure": True},
        }

    def question_about(self, name: str, refusal: InputError) -> Json:
        words = self.worded(message_of(refusal))
        return {"type": "question", "name": name, "words": words, **answers_to(refusal)}

    def findings(self) -> asyncio.Future[Json]:
        """The map's problems, and what more players could be shown. All tabs share one search."""
        board, revision = self.document.board, self.document.revision

        def find() -> Json:
            return {"problems": find_problems(board), "hidden": choices_to_show(board)}

        if self._findings is None or self._findings[0] != revision:
            self._findings = revision, asyncio.ensure_future(self.in_background(find))
        return self._findings[1]

    def worded(self, message: str) -> str:
        """An error or a note as the page shows it."""
        return self.folder.shorten_paths(for_page(message))

    async def on_board_thread(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """Jobs on the board run one at a time, in order, and so need no locks."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._confined, job, *arguments)

    async def in_background(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """For a long job that changes no board, so that painting goes on meanwhile."""
        return await asyncio.to_thread(self._confined, job, *arguments)

    def _confined(self, job: Callable[..., Result], *arguments: Any) -> Result:
        with files.confined_to(self.folder.path):
            return job(*arguments)

    def notify_listeners(self) -> None:
        for listener in self.listeners.values():
            listener.notify()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self.document.close()
        self.folder.clean_up()
        self.workers.shutdown()
