"""What the requests that take time have in common."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from tilewright.board import Board
from tilewright.editor.folder import Origin
from tilewright.log import collected_notes
from tilewright.studio.client_view import ClientView
from tilewright.studio.messages import Json, TaskMessage
from tilewright.studio.studio import Studio


class BackgroundTasks:
    """One tab's tasks of some kinds. Each sends its own answers."""

    def __init__(
        self, studio: Studio, send: Callable[[Json], Awaitable[None]], client: ClientView
    ) -> None:
        self._studio, self._send, self._client = studio, send, client

    async def _confirm(self, message: TaskMessage, words: str, action: str) -> None:
        """If the user agrees, the page sends the request again."""
        request = msgspec.to_builtins(message) | {"is_sure": True}
        await self._send({"type": "confirm", "words": words, "action": action, "request": request})

    async def _may_replace_board(self, message: TaskMessage, *, is_sure: bool) -> bool:
        studio = self._studio
        if is_sure or not await studio.on_board_thread(lambda: studio.document.has_edits):
            return True
        await self._confirm(message, "This map has changes that are not saved.", "Discard them")
        return False

    async def _replace_board(self, board: Board, origin: Origin) -> None:
        try:
            await self._studio.on_board_thread(self._studio.document.replace_board, board, origin)
        finally:
            self._studio.notify_listeners()

    async def _rework(self, rework: Callable[[Board], Board]) -> None:
        try:
            await self._studio.on_board_thread(self._studio.document.rework, rework)
        finally:
            self._studio.notify_listeners()


def with_notes(job: Callable[..., Any], *arguments: object) -> tuple[Any, list[str]]:
    with collected_notes() as notes:
        return job(*arguments), notes
