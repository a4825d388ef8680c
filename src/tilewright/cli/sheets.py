"""`sheets`: the atlas's sprites, for other engines."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from tilewright import api
from tilewright.cli.output import progress_bar
from tilewright.log import log


def sheets(
    folder: Annotated[Path, Parameter(name="DIR", help="The folder to write into.")],
    /,
    *,
    layout: Annotated[
        str, Parameter(help="even-q or odd-q for flat tops, even-r or odd-r for pointy ones.")
    ] = "even-q",
    scale: Annotated[int, Parameter(help="1, 2 or 4 times the usual size.")] = 1,
    only: Annotated[
        str | None, Parameter(metavar="KIND", help="Write one kind alone: atlas or classic.")
    ] = None,
    force: Annotated[bool, Parameter(help="Replace sheets that are already there.")] = False,
) -> None:
    """Write our sprite sheets, with a JSON description, and in the classic layout too."""
    with progress_bar("Painting") as progress:
        description, *written = api.save_sheets(
            folder, layout=layout, scale=scale, only=only, force=force, progress=progress
        )
    log.info("Wrote %s sheets in %s. %s describes them.", len(written), folder, description)
