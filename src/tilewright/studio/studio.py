"""What the tabs share: the folder, the workshop, and the one thread that touches the board."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from tilewright import api, files, formats
from tilewright.formats import ReadOptions
from tilewright.formats.archives import MALFORMED
from tilewright.log import log
from tilewright.studio.folder import Folder
from tilewright.studio.journal import Journal
from tilewright.studio.workshop import Workshop

Result = TypeVar("Result")

FIRST_WORLD = {"seed": 10}


class Studio:
    """`wakers` are called after any change. `greeting` is for the first tab that opens."""

    def __init__(self, folder: Path, path: Path | None, options: ReadOptions) -> None:
        self.folder = Folder(folder)
        self.wakers: set[Callable[[], None]] = set()
        self.greeting = ""
        self._thread = ThreadPoolExecutor(1, "board")
        name = ""
        if path is not None:
            path = self.folder.file(str(path.absolute().parent.resolve() / path.name))
            name = self.folder.name_of(path)
        journal = Journal(self.folder.own, name)
        with files.confined_to(self.folder.path):
            self.workshop = self._recovered(journal) or Workshop(
                formats.load(path, options) if path else api.generate("world", **FIRST_WORLD),
                name,
                journal,
            )
            self.workshop.begin_journal()

    def _recovered(self, journal: Journal) -> Workshop | None:
        try:
            found = journal.recover()
            workshop = found and Workshop.recovered(found, journal)
            self.greeting = "Your unsaved work was recovered." * bool(workshop)
        except MALFORMED as error:
            workshop = None
            kept = journal.set_aside()
            self.greeting = f"Unsaved work could not be recovered ({error}). It is kept in {kept}."
        if self.greeting:
            log.warning("%s", self.greeting)
        return workshop

    async def work(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """Jobs on the board run one at a time, in order, and so need no locks."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._confined, job, *arguments)

    async def aside(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """For a long job that changes no board, so that painting goes on meanwhile."""
        return await asyncio.to_thread(self._confined, job, *arguments)

    def _confined(self, job: Callable[..., Result], *arguments: Any) -> Result:
        with files.confined_to(self.folder.path):
            return job(*arguments)

    def announce(self) -> None:
        for wake in self.wakers:
            wake()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self.workshop.close()
        self.folder.tidy()
