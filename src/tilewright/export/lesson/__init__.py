"""A wave or a race as one HTML file that needs no network, to step through by keyboard."""

import base64
import hashlib
import html
import json
import re
from importlib.resources import files
from string import Template
from typing import IO

from tilewright.drawing import PictureOptions
from tilewright.errors import InputError, Option
from tilewright.export.lesson.data import Json, race_data, wave_data
from tilewright.scene import Scene, captions, race

MAX_LESSON_CELLS = 2**18
# The modules that both pages use, each after those that it imports.
SHARED_MODULES = (
    "dom",
    "grid",
    "pen",
    "camera",
    "backdrop",
    "fills",
    "view",
    "keys",
    "pointer",
    "player",
)
OWN_MODULES = {"wave": ("wave",), "race": ("replay", "verdict", "race")}
IMPORT_OR_EXPORT = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    if scene.searches:
        race.check_animated_size(scene.board.grid)
        page = _page("race", scene, race_data(scene))
    elif scene.wave is not None:
        _check_wave_size(scene.board.grid.window.area)
        page = _page("wave", scene, wave_data(scene, scene.wave))
    else:
        raise InputError(
            "An HTML lesson steps through a search. Write it with the command wave or compare."
        )
    file.write(page.encode(errors="replace"))
    return []


def _check_wave_size(cells: int) -> None:
    if cells > MAX_LESSON_CELLS:
        raise InputError(
            f"A lesson shows up to {MAX_LESSON_CELLS:,} cells, and this map has {cells:,}. Pick a "
            "part with ",
            Option("range"),
            ", or write a GIF.",
        )


def _page(kind: str, scene: Scene, data: Json) -> str:
    """`kind` names the page's own modules, and its own part of the markup."""
    # A page in one file cannot import modules, so they are joined into one script.
    names = (*SHARED_MODULES, *OWN_MODULES[kind])
    modules = (IMPORT_OR_EXPORT.sub("", _read(f"{name}.js")) for name in names)
    script = "\n".join(['"use strict";', *modules])
    # "<" is escaped, so that no text of the user's can close the script element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_read("lesson.html")).substitute(
        kind=kind,
        title=html.escape(captions.title(scene)),
        subtitle=html.escape(captions.subtitle(scene)),
        style=f"<style>{_read('lesson.css')}</style>",
        notes=_read(f"{kind}.html"),
        scripts=f'<script id="lesson" type="application/json">{text}</script>'
        f"<script>{script}</script>",
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _read(name: str) -> str:
    return files(__name__).joinpath("page", name).read_text("utf-8")
