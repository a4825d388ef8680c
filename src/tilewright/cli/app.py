"""Gathers the commands, and turns every way of ending into an exit code."""

import errno
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from tilewright.cli import comparing, converting, crowds, generating, routing, surveying
from tilewright.cli.flags import NO_READ_FLAGS, ReadFlags, as_flag
from tilewright.cli.output import ExitCode
from tilewright.errors import InputError, message_of
from tilewright.files import allow_replacing_inputs, inputs_protected
from tilewright.log import log, note_in

# The reader of stdout has left, as `head` does. Windows calls that an invalid argument.
BROKEN_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
# A flag has no --no- form unless it asks for one, and a value is never parsed as JSON.
DEFAULT_PARAMETER = Parameter(negative=(), json_list=False, json_dict=False)
# The completion script calls us back with this, for the values of a flag.
COMPLETION_CALLBACK = "__complete"


def build_app(arguments: Sequence[str] | None = None) -> App:
    """With every generator's flags, or only those that the `arguments` need."""
    app = App(
        name="tilewright",
        help="Generate tile maps, route across them, draw them and convert them.",
        version=lambda: f"tilewright {version('tilewright')}",
        help_format="plaintext",
        default_parameter=DEFAULT_PARAMETER,
        result_action="return_value",
    )
    app.command(generating.build_app(arguments))
    app.command(surveying.build_app(arguments))
    commands: tuple[Callable[..., object], ...] = (
        *(routing.route, routing.wave, comparing.compare, routing.reach, routing.routes),
        *(converting.convert, converting.info, converting.check, converting.sheets),
        *(generating.carve, crowds.plan, crowds.gather, studio, completion),
    )
    for command in commands:
        app.command(command)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Results go to stdout, and notes and errors to stderr."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if COMPLETION_CALLBACK in arguments[:1]:
        build_app()(list(arguments))
        return ExitCode.DONE
    _set_up_streams()
    with _notes_on_stderr(), _termination_as_interrupt(), inputs_protected():
        try:
            command, bound, _ = build_app(arguments).parse_args(
                arguments, print_error=False, exit_on_error=False
            )
            code = command(*bound.args, **bound.kwargs)
            sys.stdout.flush()
        except UnusedCliTokensError as error:
            log.error("Error: %s A cell is one word, as in 13,17. See --help.", error)
            return ExitCode.BAD_INPUT
        except (InputError, CycloptsError) as error:
            text = message_of(error).worded(as_flag) if isinstance(error, InputError) else error
            log.error("Error: %s", " ".join(str(text).splitlines()))
            return ExitCode.BAD_INPUT
        except MemoryError:
            log.error("Error: Not enough memory. Use a smaller map or scale.")
            return ExitCode.BAD_INPUT
        except KeyboardInterrupt:
            return ExitCode.INTERRUPTED
        except OSError as error:  # our own files give input errors
            if error.filename is not None:  # from a user's generator, and not from stdout
                log.error("Error: %s", error)
                return ExitCode.BAD_INPUT
            # Python would try to flush it, and complain again, as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno in BROKEN_PIPE:
                return ExitCode.PIPE_CLOSED
            log.error("Error: Cannot print the result: %s.", error.strerror or error)
            return ExitCode.BAD_INPUT
    return int(code or ExitCode.DONE)


def _set_up_streams() -> None:
    """A redirected map must read back, so it is UTF-8. A terminal shows the glyphs that it has."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            is_redirected = stream is sys.stdout and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if is_redirected else None, errors="replace")


class _FlagFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return note_in(record).worded(as_flag)


@contextmanager
def _notes_on_stderr() -> Iterator[None]:
    handler, level = logging.StreamHandler(sys.stderr), log.level
    handler.setFormatter(_FlagFormatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Unwind on SIGTERM as on Ctrl-C, so that no draft of a file is left behind."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def studio(
    path: Annotated[
        Path | None, Parameter(name="MAP", help="The map to open. By default, a world.")
    ] = None,
    /,
    *,
    port: Annotated[int, Parameter(help="By default, any that is free.", show_default=False)] = 0,
    no_browser: Annotated[bool, Parameter(help="Only print the address.")] = False,
    folder: Annotated[
        Path | None,
        Parameter(
            metavar="DIR",
            help="The only folder that it reads and writes. By default, the map's own.",
        ),
    ] = None,
    tileset: Annotated[
        Path | None,
        Parameter(
            metavar="FILE", help="Paint with your own tiles, from a .toml file or a Tiled tileset."
        ),
    ] = None,
    reading: ReadFlags = NO_READ_FLAGS,
) -> None:
    """Make, edit, route and play maps in the browser."""
    from tilewright.studio.server import launch

    allow_replacing_inputs()  # the page asks before it replaces a file
    with suppress(KeyboardInterrupt):  # which is how it is meant to end
        launch(
            path,
            reading.options(),
            as_flag,
            folder=folder,
            tileset=tileset,
            port=port,
            opens_browser=not no_browser,
        )


def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print the script for Tab completion. In bash: source <(tilewright completion bash)."""
    print(build_app().generate_completion(shell=shell))
