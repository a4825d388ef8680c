"""The options of the formats that need a picture.

They lie apart from their writers, so that the command line has its flags without importing those.
"""

from dataclasses import dataclass

from tilewright.drawing.options import PictureOptions
from tilewright.errors import require_choice
from tilewright.files import FilePath
from tilewright.io.format import WriteOptions
from tilewright.options import option

# Width and height in points.
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
TABLETOPS = ("foundry", "roll20")
# After a map's stem, the names of the files and folders that hold its art.
TILED_FOLDER, GODOT_FOLDER, LDTK_FOLDER = "_tiles", "_godot", "_ldtk"
FOUNDRY_PICTURE = ".foundry.webp"
COMPANION_ENDINGS = (TILED_FOLDER, GODOT_FOLDER, LDTK_FOLDER, FOUNDRY_PICTURE)


@dataclass(frozen=True, kw_only=True)
class ExportOptions(WriteOptions, PictureOptions):
    """What every such format takes."""


@dataclass(frozen=True, kw_only=True)
class PngOptions(ExportOptions):
    vtt: str | None = option(None, "Size a picture for the grid of foundry or roll20.", TABLETOPS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.vtt is not None:
            require_choice("virtual tabletop", self.vtt, TABLETOPS)


@dataclass(frozen=True, kw_only=True)
class KeyOptions(ExportOptions):
    words: FilePath | None = option(
        None, "Write a map's key from the tables in this TOML file.", metavar="FILE"
    )


@dataclass(frozen=True, kw_only=True)
class PdfOptions(KeyOptions):
    paper: str = option("a4", "The paper of a PDF: a4 or letter.", PAPERS)
    inch: bool = option(False, "Print a PDF at one inch to a cell, across pages.")

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("paper", str(self.paper).lower(), PAPERS)
