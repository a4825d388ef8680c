"""What an export will look like. Where it can be, the file is written, and then read again."""

import base64
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image

from tilewright import drawing
from tilewright.api import formats, saving
from tilewright.api.formats import Format
from tilewright.drawing import PictureOptions
from tilewright.drawing.options import clamp_scale
from tilewright.drawing.picture import png_of
from tilewright.errors import InputError, Message, Option
from tilewright.io.format import ReadOptions
from tilewright.log import collected_notes
from tilewright.scene import Scene
from tilewright.studio.messages import Json

SIDE = 900  # pixels
# Past these, a trial would take as long as the export, so only the map is drawn.
MAX_CELLS_WRITTEN, MAX_PIXELS_WRITTEN = 2**14, 2**24
MAX_CELLS_DRAWN = 2**20
TEXT_FORMATS = ("text", "CSV", "TSV", "Moving AI", "Markdown key")
CHARACTERS_SHOWN = 6000


def preview(scene: Scene, writer: Format, keywords: Json, scratch: Path, name: str) -> Json:
    """A `png` or a `text`, the `caption` that says what it is, and the `notes` of the writer."""
    area = scene.board.grid.window.area
    if area > MAX_CELLS_DRAWN:
        return {"caption": "This map is too large to preview.", "notes": []}
    writer.options_class.from_keywords(keywords)
    options = PictureOptions.from_keywords(keywords)
    is_text = writer.name in TEXT_FORMATS
    caption = "The map, as it will be drawn"
    if writer.has_pixels:
        with collected_notes():
            width, height = drawing.lay_out(scene, options).size
        is_tried = width * height <= MAX_PIXELS_WRITTEN
        caption = f"{width:,} × {height:,} pixels"
    else:
        is_tried = area <= MAX_CELLS_WRITTEN and (is_text or writer.read is not None)
    if not is_tried:
        return {"png": _drawn(scene, options), "caption": caption, "notes": []}
    scratch.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder) / name
        try:
            with collected_notes() as notes:
                saving.save(scene, [path], keywords)
        except InputError as error:
            raise InputError(_without(folder, error.args[0])) from None
        size = f"{max(1, round(path.stat().st_size / 1000)):,} kB"
        found = {"notes": [_without(folder, note) for note in notes]}
        if is_text:
            return found | {"text": path.read_text("utf-8-sig")[:CHARACTERS_SHOWN], "caption": size}
        if writer.has_pixels:
            with Image.open(path) as image:
                caption = f"{image.width:,} × {image.height:,} pixels, {size}"
                return found | {"png": _encoded(image), "caption": caption}
        with collected_notes():
            board = formats.load(path, ReadOptions())
        style = "tiles" if "tiles" in drawing.styles_for(board) else None
        picture = _drawn(Scene(board), PictureOptions(style=style, frame=False))
        return found | {"png": picture, "caption": f"{size}, as it reads back"}


def _without(folder: str, text: str) -> Message:
    """The trial's folder is nothing that the user knows."""
    parts = (
        each if isinstance(each, Option) else each.replace(f"{folder}{os.sep}", "")
        for each in Message(text).parts
    )
    return Message(*parts)


def _drawn(scene: Scene, options: PictureOptions) -> str:
    with collected_notes():
        scale = options.scale * min(1, SIDE / max(drawing.lay_out(scene, options).size))
        return _encoded(drawing.lay_out(scene, replace(options, scale=clamp_scale(scale))).draw())


def _encoded(image: Image.Image) -> str:
    image.thumbnail((SIDE, SIDE))
    return base64.b64encode(png_of(image)).decode()
