"""`studio`: the editor in the browser."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from tilewright.cli.flags import NO_READ_FLAGS, ReadFlags, as_flag
from tilewright.files import allow_replacing_inputs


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
    reading: ReadFlags = NO_READ_FLAGS,
) -> None:
    """Generate, paint, route and explore in the browser."""
    from tilewright.studio.server import launch

    allow_replacing_inputs()  # the page asks before it replaces a file
    with suppress(KeyboardInterrupt):  # which is how it is meant to end
        launch(
            path, reading.options(), as_flag, folder=folder, port=port, opens_browser=not no_browser
        )
