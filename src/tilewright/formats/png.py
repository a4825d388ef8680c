"""PNG pictures."""

from typing import IO

from tilewright.drawing import PictureOptions, Scene, draw_picture
from tilewright.formats.format import Format


def write(file: IO[bytes], scene: Scene, options: PictureOptions) -> list[str]:
    draw_picture(scene, options).save(file, "PNG")
    return []


PNG = Format("PNG", (".png",), write=write)
