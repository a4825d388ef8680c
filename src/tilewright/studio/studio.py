"""What the tabs share: the folder, the workshop, and the one thread that touches the board."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from tilewright import api, files
from tilewright.api import formats
from tilewright.errors import InputError, for_shell
from tilewright.io.damage import MALFORMED
from tilewright.io.format import ReadOptions
from tilewright.log import log
from tilewright.studio.folder import UNTITLED, Folder
from tilewright.studio.journal import Journal
from tilewright.studio.messages import Json
from tilewright.studio.workshop import Workshop

Result = TypeVar("Result")

FIRST_WORLD = {"seed": 10}


class Studio:
    """`wakers` are called after any change. `greeting` is for the first tab that opens."""

    def __init__(self, folder: Path, path: Path | None, options: ReadOptions) -> None:
        self.folder = Folder(folder, path)
        self.wakers: set[Callable[[], None]] = set()
        self._thread = ThreadPoolExecutor(1, "board")
        journal, remarks = Journal(self.folder), list[str]()
        with files.confined_to(self.folder.path):
            journal.claim()
            try:
                self.workshop = _recovered(journal, remarks) or self._opened(journal, options)
            except InputError:
                journal.release()
                self.folder.tidy()
                raise
            self.workshop.begin_journal()
            for name in journal.others_unsaved():
                command = "tilewright studio" + (f" {for_shell(name)}" if name else "")
                remarks.append(f"Other unsaved work in this folder opens with `{command}`.")
        self.greeting = " ".join(remarks)
        if self.greeting:
            log.warning("%s", self.greeting)
        self._first_revision = self.workshop.revision

    @property
    def question(self) -> Json | None:
        """What to ask a tab that opens, if recovered work hides a newer file."""
        workshop, name = self.workshop, self.workshop.origin.name
        is_as_recovered = workshop.is_unsaved and workshop.revision == self._first_revision
        if not (is_as_recovered and self.folder.has_changed(workshop.origin)):
            return None
        return {
            "type": "confirm",
            "words": f"{name} has been changed by another program since your unsaved work on it, "
            "which is what you see. Cancel keeps that work.",
            "action": "Discard it, and open the file",
            "order": {"type": "open", "name": name, "is_sure": True},
        }

    def _opened(self, journal: Journal, options: ReadOptions) -> Workshop:
        if not self.folder.launched_on:
            return Workshop(api.generate("world", **FIRST_WORLD), UNTITLED, journal)
        path = self.folder.path / self.folder.launched_on
        origin = self.folder.origin_of(path)
        return Workshop(formats.load(path, options), origin, journal)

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


def _recovered(journal: Journal, remarks: list[str]) -> Workshop | None:
    try:
        found = journal.recover()
        if found is None:
            return None
        workshop, is_whole = Workshop.recovered(found, journal)
    except MALFORMED as error:
        kept = journal.set_aside()
        remarks.append(f"Unsaved work could not be recovered ({error}). It is kept in {kept}.")
        return None
    remarks.append(f"Your unsaved work on {workshop.origin.name or 'a new map'} was recovered.")
    if not is_whole:
        remarks.append(f"Its last edits were damaged, and are kept in {journal.set_aside()}.")
    return workshop
