"""Generates in a process of its own, so that a long job blocks nothing and can be ended at once.

Run as a module, this is that process. It reads one order, and writes a line for each seed.
"""

import asyncio
import base64
import json
import sys
from collections.abc import AsyncGenerator
from pathlib import Path

from tilewright import api, files
from tilewright.drawing.picture import png_of
from tilewright.errors import InputError
from tilewright.io import twmap

LONGEST_LINE = 2**31
THUMBNAIL_SIDE = 280
# The smallest scale at which the atlas still shows its art.
THUMBNAIL_SCALE = 0.27
MOST_CELLS_PREVIEWED = 2**14


async def generated(
    folder: Path, name: str, seeds: list[int], options: dict[str, object], *, as_thumbnails: bool
) -> AsyncGenerator[bytes, None]:
    """A .twmap or a PNG for each seed. The process ends when the iterator is closed."""
    order = {
        "folder": str(folder),
        "name": name,
        "seeds": seeds,
        "options": options,
        "as_thumbnails": as_thumbnails,
    }
    pipe = asyncio.subprocess.PIPE
    # -P keeps the user's folder off the path, where a file of theirs could pass for a module.
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-m",
        __name__,
        json.dumps(order),
        stdout=pipe,
        stderr=asyncio.subprocess.DEVNULL,
        limit=LONGEST_LINE,
    )
    assert process.stdout is not None
    try:
        for _ in seeds:
            line = await process.stdout.readline()
            if not line:
                raise InputError("The generator stopped without a map. Try a smaller one.")
            reply = json.loads(line)
            if "error" in reply:
                raise InputError(reply["error"])
            yield base64.b64decode(reply["content"])
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def _content(name: str, seed: int, options: dict[str, object], as_thumbnail: bool) -> bytes:
    rows, cols = (options.get(key) for key in ("rows", "cols"))
    if (
        as_thumbnail
        and isinstance(rows, int)
        and isinstance(cols, int)
        and rows * cols > MOST_CELLS_PREVIEWED
    ):
        raise InputError("This map is too large to preview.")
    board = api.generate(name, seed=seed, **options)
    if not as_thumbnail:
        return twmap.packed(board)
    image = api.render(board, frame=False, scale=THUMBNAIL_SCALE)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return png_of(image)


def _serve(
    folder: str, name: str, seeds: list[int], options: dict[str, object], as_thumbnails: bool
) -> None:
    # A plug-in may print, and must not be taken for a reply.
    replies, sys.stdout = sys.stdout, sys.stderr
    for seed in seeds:
        try:
            with files.confined_to(Path(folder)):
                reply = {
                    "content": base64.b64encode(
                        _content(name, seed, options, as_thumbnails)
                    ).decode()
                }
        except InputError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    _serve(**json.loads(sys.argv[1]))
