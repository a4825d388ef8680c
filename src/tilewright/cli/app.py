"""Gathers the commands, and turns every way of ending into an exit code."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from tilewright.cli import generating, inspecting, searching
from tilewright.cli.output import ExitCode
from tilewright.errors import InputError
from tilewright.log import log


def build_app() -> App:
    app = App(
        name="tilewright",
        help="Generate tile maps, route across them, draw them and convert them.",
        version=lambda: f"tilewright {version('tilewright')}",
        help_format="plaintext",
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
        result_action="return_value",
    )
    app.command(generating.build_app())
    for command in (searching.route, searching.wave):
        app.command(command)
    for other_command in (inspecting.convert, inspecting.info, inspecting.check):
        app.command(other_command)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Results go to stdout, and notes and errors to stderr."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a glyph that the terminal lacks is no reason to stop
            stream.reconfigure(errors="replace")
    with _notes_on_stderr():
        try:
            command, bound, _ = build_app().parse_args(
                arguments, print_error=False, exit_on_error=False
            )
            code = command(*bound.args, **bound.kwargs)
            sys.stdout.flush()
        except (InputError, CycloptsError) as error:
            log.error("Error: %s", " ".join(str(error).splitlines()))
            return ExitCode.BAD_INPUT
        except MemoryError:
            log.error("Error: Not enough memory. Use a smaller map or scale.")
            return ExitCode.BAD_INPUT
        except KeyboardInterrupt:
            return ExitCode.INTERRUPTED
        except BrokenPipeError:
            # The reader has left, as `head` does. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return ExitCode.PIPE_CLOSED
    return int(code or ExitCode.DONE)


@contextmanager
def _notes_on_stderr() -> Iterator[None]:
    handler, level = logging.StreamHandler(sys.stderr), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
