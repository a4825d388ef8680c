"""Where a command's results go: files, or else the terminal."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright import files
from tilewright.api import saving
from tilewright.cli.flags import WriteFlags
from tilewright.drawing import draw_text
from tilewright.errors import NoPlan, NoRoute
from tilewright.log import log
from tilewright.scene import Scene
from tilewright.scene.scene import SceneOptions

if TYPE_CHECKING:
    from rich.progress import Progress

# A pipe has no width of its own. Maps wider than this are shrunk all the same.
WIDEST_PIPED = 1024


class ExitCode(IntEnum):
    DONE = 0
    ANSWER_IS_NO = 1
    BAD_INPUT = 2
    # As a shell reports SIGINT and SIGPIPE.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


class Destination:
    """Checks the outputs when it is made, so that a mistake is refused before the work."""

    def __init__(
        self,
        outputs: Sequence[Path],
        writing: WriteFlags,
        *,
        source: Path | None = None,
        force: bool = False,
        draws: bool = True,
    ) -> None:
        self._draws = draws
        self._keywords = writing.keywords()
        self.audience = SceneOptions.from_keywords(self._keywords)
        if force:
            files.allow_replacing_inputs()
        if source is not None:
            files.note_input(source)
        self.paths = saving.check_outputs(outputs, self._keywords, source)

    def deliver(self, scene: Scene) -> None:
        """Write the files; with none to write, draw on stdout if it `draws`."""
        if self.paths:
            with progress_bar("Drawing") as progress:
                saving.save(scene, self.paths, self._keywords | {"progress": progress})
            log.info("Wrote %s.", ", ".join(map(str, self.paths)))
        elif self._draws:
            shown = self.audience.scene_to_show(scene)
            _print_map(draw_text(shown, color=_wants_color(), width=_width(scene)))

    def deliver_result(self, scene: Scene) -> Scene:
        """Returns the scene to report on, so that words and JSON tell the players no secret."""
        shown = self.audience.scene_to_show(scene)
        self.deliver(scene)
        return shown

    def deliver_levels(self, scenes: Sequence[Scene]) -> None:
        if self.paths:
            with progress_bar("Drawing") as progress:
                keywords = self._keywords | {"progress": progress}
                written = saving.save_levels(scenes, self.paths, keywords)
            log.info("Wrote %s.", ", ".join(map(str, written)))
        else:
            for number, scene in enumerate(scenes, start=1):
                print(f"Level {number}")
                self.deliver(scene)


def report_refusal(
    refusal: NoRoute | NoPlan, as_json: bool, unwritten: Sequence[Path] = (), **facts: object
) -> ExitCode:
    print(json.dumps({"found": False, "reason": refusal.reason, **facts}) if as_json else refusal)
    note_unwritten(unwritten)
    return ExitCode.ANSWER_IS_NO


def note_unwritten(paths: Sequence[Path]) -> None:
    if paths:
        log.info("Did not write %s.", ", ".join(map(str, paths)))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the number done and the number in all.

    The bar shows only on a terminal, and only while some of the work remains.
    """
    with ExitStack() as stack:

        @cache
        def bar() -> "Progress":
            from rich.console import Console  # slow to import
            from rich.progress import Progress

            shown = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            shown.add_task(label)
            return shown

        def report(done: int, total: int) -> None:
            if done == total:
                stack.close()
                bar.cache_clear()
            elif sys.stderr.isatty():
                bar().update(bar().task_ids[0], completed=done, total=total)

        yield report


def _print_map(text: str) -> None:
    """Older Windows consoles show ANSI codes as text, so there Rich turns them into calls."""
    if sys.stdout.isatty():
        from rich.console import Console  # slow to import
        from rich.text import Text

        console = Console()
        if console.legacy_windows:
            console.print(Text.from_ansi(text), soft_wrap=True)
            return
    print(text)


def _wants_color() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _width(scene: Scene) -> int | None:
    if sys.stdout.isatty():
        return max(shutil.get_terminal_size().columns, 2)
    return WIDEST_PIPED if scene.board.grid.cols > WIDEST_PIPED else None
