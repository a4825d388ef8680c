"""What the tabs share: the folder, the document, its one thread, and the worker processes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from tilewright import files
from tilewright.editor.document import open_document
from tilewright.editor.folder import Folder
from tilewright.errors import Option
from tilewright.io.format import ReadOptions
from tilewright.log import log
from tilewright.studio.messages import Json
from tilewright.studio.serializers import for_page
from tilewright.workers import WorkerPool

Result = TypeVar("Result")

# One for a map, and one for the thumbnails of other seeds.
WORKERS = 2


class Studio:
    """`listeners` are called after any change. `greeting` is for the first tab that opens.

    `as_flag` is the command line's wording of an option, for the command that the page shows.
    """

    def __init__(
        self, folder: Folder, options: ReadOptions, as_flag: Callable[[Option], str]
    ) -> None:
        self.folder, self.as_flag = folder, as_flag
        self.listeners: set[Callable[[], None]] = set()
        # A process with threads cannot safely be forked.
        self.workers = WorkerPool(WORKERS, "spawn")
        self._thread = ThreadPoolExecutor(1, "board")
        self.document, notes = self._confined(open_document, folder, options)
        self.greeting = " ".join(notes)
        if self.greeting:
            log.warning("%s", self.greeting)
        self._first_revision = self.document.revision

    @property
    def recovery_question(self) -> Json | None:
        """What to ask a tab that opens, if recovered work hides a newer file."""
        document, name = self.document, self.document.origin.name
        is_as_recovered = document.is_unsaved and document.revision == self._first_revision
        if not (is_as_recovered and self.folder.has_changed(document.origin)):
            return None
        return {
            "type": "confirm",
            "words": f"{name} has been changed by another program since your unsaved work on it, "
            "which is what you see. Cancel keeps that work.",
            "action": "Discard it, and open the file",
            "request": {"type": "open", "name": name, "is_sure": True},
        }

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
        for listener in self.listeners:
            listener()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self.document.close()
        self.folder.clean_up()
        self.workers.shutdown()
