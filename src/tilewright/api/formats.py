"""The registry of file formats, and reading a map through it.

To add a format, write a module with `read`, `write` or both, and add a line to `FORMATS`. The
module belongs in `export` if it needs a picture, and otherwise in `io`.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from tilewright import files
from tilewright.board import Attachment, Board
from tilewright.errors import InputError, Message, Option
from tilewright.io.format import Reading, ReadOptions, WriteOptions
from tilewright.io.questions import read_or_ask
from tilewright.log import log

_EXPORT = "export.options:ExportOptions"
# A key is written under this extension, but people also draw text maps in such files.
_MARKDOWN = ".md"
NOT_MAPS = {
    ".scen": "A .scen file lists trips, not a map. Open its .map file, or use tw.load_scenarios.",
    ".ldtkl": "This is one level of an LDtk project. Open the project's .ldtk file.",
    ".tscn": "A Godot scene is not read. Open the map that it was made from.",
    ".foundry.json": "A Foundry scene is not read. Open the map that it was made from.",
}


class Format(NamedTuple):
    """An entry of the registry.

    Code is named as "module:name" below `tilewright`, and is imported only when it is used.
    """

    name: str
    # It is read under any of these, and written under the first. "" stands for every extension
    # that no format has, and for none.
    extensions: tuple[str, ...]
    # (content, ReadOptions) -> Reading
    read: str | None = None
    # (file, Scene, its options) -> what it had to leave out, in words
    write: str | None = None
    # The writer's options: a subclass of WriteOptions.
    options: str = "io.format:WriteOptions"
    # (content) -> bool. Where formats share an extension, the first that accepts a file reads it.
    recognizes: str | None = None
    # (file, scenes, its options), for a format that shows several levels in one file.
    write_levels: str | None = None
    # Whether it is written under each of its extensions.
    writes_any: bool = False
    has_sheets: bool = False
    has_pixels: bool = False
    # It shows a board and does not store it, so a recipe may give it a title.
    is_picture: bool = False
    # The format of the attachment that it writes back into.
    attachment_format: str = ""
    # Whether it stores every attachment, whatever the format.
    keeps_all: bool = False
    keeps_moves: bool = False
    # Whether its folder is made if that alone is missing, as its files make up a part of a game.
    makes_folder: bool = False
    # Whether it can leave out the cells that a `Fog` hides.
    shows_fog: bool = False
    # An animation needs one of these kinds of result, and is no file of a map alone.
    animates: tuple[str, ...] = ()

    @property
    def options_class(self) -> type[WriteOptions]:
        kind: type[WriteOptions] = resolve(self.options)
        return kind

    @property
    def stores_maps(self) -> bool:
        """Nobody expects a picture or a page to hold a map's document."""
        return self.read is not None and (bool(self.attachment_format) or not self.is_picture)

    def keeps_document(self, attachment: Attachment) -> bool:
        return self.keeps_all or attachment.format == self.attachment_format

    def read_content(self, content: bytes, options: ReadOptions) -> Reading:
        assert self.read is not None
        reading: Reading = resolve(self.read)(content, options)
        return reading


# fmt: off
FORMATS = (
    Format("Tilewright", (".twmap",), "io.twmap:read", "io.twmap:write", keeps_all=True),
    Format("picture", ("",), "io.pictures.reader:read", recognizes="files.images:is_bitmap",
           is_picture=True, has_pixels=True),
    Format("Moving AI", (".map", ".txt", ".csv", ".tsv", ""), "io.moving_ai:read",
           "io.moving_ai:write", recognizes="io.moving_ai:recognizes"),
    Format("Wesnoth map", (".map",), "io.wesnoth:read", recognizes="io.wesnoth:recognizes"),
    Format("Wesnoth map", (".txt", ".csv", ""), "io.wesnoth:read",
           recognizes="io.wesnoth:is_unmistakable"),
    Format("Tiled TMX", (".txt", ""), "io.tiled.reader:read", recognizes="io.parsing:is_tmx"),
    Format("LDtk JSON", (".json", ".txt", ""), "io.ldtk.reader:read",
           recognizes="io.parsing:is_ldtk", has_sheets=True),
    Format("Tiled JSON", (".json", ".txt", ""), "io.tiled.reader:read",
           recognizes="io.parsing:is_tiled"),
    Format("Universal VTT JSON", (".json", ".txt", ""), "io.uvtt:read",
           recognizes="io.parsing:is_uvtt"),
    Format("JSON", (".txt", ""), "io.engine_json:read", recognizes="io.parsing:is_ours"),
    Format("NumPy array", ("",), "io.npz:read", recognizes="io.parsing:is_npy"),
    Format("text", (".json",), "io.text.plain:read", recognizes="io.text.lists:is_json_table"),
    Format("text", (".txt", ".map", ""), "io.text.plain:read", "io.text.plain:write",
           attachment_format="text"),
    Format("CSV", (".csv",), "io.text.csv_files:read", "io.text.csv_files:write_csv",
           attachment_format="csv", keeps_moves=True),
    Format("TSV", (".tsv",), "io.text.csv_files:read", "io.text.csv_files:write_tsv",
           attachment_format="csv", keeps_moves=True),
    Format("Excel", (".xlsx", ".xls"), "io.workbooks.formats:read",
           "io.workbooks.formats:write_xlsx", "io.format:ExcelOptions",
           has_sheets=True, attachment_format="xlsx"),
    Format("Excel with macros", (".xlsm",), "io.workbooks.formats:read",
           "io.workbooks.formats:write_xlsx", "io.format:ExcelOptions",
           has_sheets=True, attachment_format="xlsx"),
    Format("OpenDocument", (".ods",), "io.workbooks.formats:read", "io.workbooks.formats:write_ods",
           has_sheets=True, attachment_format="ods"),
    Format("Tiled TMX", (".tmx",), "io.tiled.reader:read", "export.tiled.writer:write_tmx",
           _EXPORT, attachment_format="tiled"),
    Format("Tiled TMJ", (".tmj",), "io.tiled.reader:read", "export.tiled.writer:write_tmj",
           _EXPORT, attachment_format="tiled"),
    Format("Godot scene", (".tscn",), None, "export.godot.scene:write", _EXPORT, makes_folder=True),
    Format("LDtk", (".ldtk",), "io.ldtk.reader:read", "export.ldtk.writer:write", _EXPORT,
           write_levels="export.ldtk.writer:write_levels", has_sheets=True,
           attachment_format="ldtk"),
    Format("Universal VTT", (".dd2vtt", ".uvtt", ".df2vtt"), "io.uvtt:read",
           "export.uvtt.writer:write", _EXPORT,
           writes_any=True, is_picture=True, attachment_format="uvtt"),
    # It comes after the other kinds of JSON, and explains a file that is none of them.
    Format("JSON", (".json",), "io.engine_json:read", "io.engine_json:write", keeps_moves=True),
    Format("NumPy", (".npz",), "io.npz:read", "io.npz:write", keeps_moves=True),
    Format("PNG", (".png", ".gif", ".bmp", ".tif", ".tiff", ".pgm"),
           "io.pictures.reader:read", "export.png:write", "export.options:PngOptions",
           write_levels="export.png:write_column", is_picture=True, has_pixels=True,
           shows_fog=True),
    Format("JPEG", (".jpg", ".jpeg"), "io.pictures.reader:read", "export.jpeg_webp:JPEG.write",
           "export.options:PngOptions", write_levels="export.jpeg_webp:JPEG.write_column",
           writes_any=True, is_picture=True, has_pixels=True, shows_fog=True),
    Format("WebP", (".webp",), "io.pictures.reader:read", "export.jpeg_webp:WEBP.write",
           "export.options:PngOptions", write_levels="export.jpeg_webp:WEBP.write_column",
           is_picture=True, has_pixels=True, shows_fog=True),
    Format("PDF", (".pdf",), None, "export.tabletop.pdf:write", "export.options:PdfOptions",
           shows_fog=True),
    Format("Markdown key", (_MARKDOWN,), None, "export.key.markdown:write",
           "export.options:KeyOptions", shows_fog=True),
    Format("Foundry scene", (".foundry.json",), None, "export.foundry.scene:write",
           "export.options:KeyOptions"),
    Format("GIF", (".gif",), None, "export.animations:write", _EXPORT,
           keeps_moves=True, animates=("wave", "plan", "gathering")),
    Format("lesson", (".html",), None, "export.lesson:write", _EXPORT, animates=("wave",)),
)
# fmt: on


def resolve(reference: str) -> Any:
    return resolve_name(f"tilewright.{reference}")


def load(location: files.FilePath, options: ReadOptions) -> Board:
    path = files.as_path(location)
    with files.naming(path):
        content = files.read_bytes(path)
        chosen = _reader_of(path, content)
        if options.sheet is not None and not chosen.has_sheets:
            raise InputError(
                "Only a workbook or an LDtk project has sheets: leave out ", Option("sheet"), "."
            )
        if options.cells is not None and not chosen.has_pixels:
            raise InputError("Only a picture is cut into cells: leave out ", Option("cells"), ".")
        options = replace(options, folder=path.absolute().parent, name=path.name)
        reading = read_or_ask(partial(chosen.read_content, content), options)
        board, summary = reading.with_terrains(options.terrains).with_source(
            path=path, absolute_path=path.absolute(), format=chosen.name
        )
    if summary:
        log.info(Message(f"{path}: ", summary))
    return board


def extension_of(path: Path) -> str:
    """In lower case. It has two parts where a format's has."""
    name = path.name.lower()
    known = (extension for each in FORMATS for extension in each.extensions if extension)
    return max((path.suffix.lower(), *filter(name.endswith, known)), key=len)


def _names_a_map_format(extension: str) -> bool:
    """If not, a map with this extension is a text map. That holds for .md too."""
    is_known = any(extension in each.extensions for each in FORMATS)
    return is_known and extension not in ("", _MARKDOWN)


def _reader_of(path: Path, content: bytes) -> Format:
    extension, readers = extension_of(path), [each for each in FORMATS if each.read]
    if extension in NOT_MAPS:
        raise InputError(NOT_MAPS[extension])
    key = extension if _names_a_map_format(extension) else ""
    for each in readers:
        if key in each.extensions and (not each.recognizes or resolve(each.recognizes)(content)):
            return each
    raise _unknown_extension("read", extension, readers)


def writer_of(path: Path, text_file: Path | None = None) -> Format:
    """A map that was read from a `text_file` is also written under that file's extension."""
    extension, writers = extension_of(path), [each for each in FORMATS if each.write]
    is_as_read = text_file is not None and extension == text_file.suffix.lower()
    if text_file is None or not is_as_read or _names_a_map_format(extension):
        for each in writers:
            if extension in (each.extensions if each.writes_any else each.extensions[:1]):
                return each
        raise _unknown_extension("write", extension, writers)
    if path.exists() and not files.is_same_file(path, text_file):
        raise InputError("This file is there already, and may be no map. Choose a new name.")
    return writer_of(path.with_suffix(".txt"))


def with_tileset_read(keywords: Mapping[str, Any]) -> Mapping[str, Any]:
    """The same options, with a `UserTileset` in place of the path of one."""
    if keywords.get("tileset") is None:
        return keywords
    from tilewright.io.tilesets import TilesetFile, read_tileset

    if isinstance(keywords["tileset"], TilesetFile):
        return keywords
    return {**keywords, "tileset": read_tileset(keywords["tileset"])}


def text_file_of(board: Board) -> Path | None:
    """The file that a board was read from, if that was text."""
    return board.source.absolute_path if board.source and "text" in board.attachments else None


def _unknown_extension(verb: str, extension: str, formats: list[Format]) -> InputError:
    known = ", ".join(dict.fromkeys(each.extensions[0] for each in formats if each.extensions[0]))
    kind = f"{extension} files" if extension else "a file with no extension"
    return InputError(f"Cannot {verb} {kind}. Use one of {known}.")
