"""Where a command's results go: files, or else the terminal."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

from tilewright import formats
from tilewright.cli.flags import PictureFlags
from tilewright.drawing import Scene, draw_text
from tilewright.errors import InputError
from tilewright.log import log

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
        picture: PictureFlags,
        *,
        source: Path | None = None,
        force: bool = False,
    ) -> None:
        self.paths = formats.check_outputs(outputs)
        self._options = picture.options()
        for path in self.paths:
            if source is not None and not force and _is_same_file(path, source):
                raise InputError(
                    f"{path} is the input, and writing would replace it. Choose another name, "
                    "or add --force."
                )

    def deliver(self, scene: Scene, *, draws: bool = True) -> None:
        """Write the files; with none to write, draw on stdout unless told not to."""
        if self.paths:
            formats.save(scene, self.paths, self._options)
            log.info("Wrote %s.", ", ".join(map(str, self.paths)))
        elif draws:
            print(draw_text(scene, color=_wants_color(), width=_width(scene)))


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes the number done. The bar shows only on a terminal."""
    from rich.console import Console  # slow to import
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:  # one of them does not exist
        return False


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
