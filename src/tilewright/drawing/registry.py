"""The picture styles by name."""

from importlib import import_module
from typing import TYPE_CHECKING

from tilewright.drawing.scene import PictureOptions, Scene
from tilewright.errors import require_choice

if TYPE_CHECKING:
    from PIL.Image import Image

# Each is a module with a function `draw(scene, options)`. It is imported, and Pillow with it, only
# when a picture is wanted.
STYLES = {"plain": "tilewright.drawing.plain"}
DEFAULT_STYLE = "plain"


def draw_picture(scene: Scene, options: PictureOptions) -> "Image":
    style = DEFAULT_STYLE if options.style is None else options.style
    require_choice("style", style, STYLES)
    picture: Image = import_module(STYLES[style]).draw(scene, options)
    return picture
