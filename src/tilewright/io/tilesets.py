"""Reads the user's own tileset: a TOML file, or one of Tiled's tilesets.

A TOML file is put in the shape of Tiled's JSON, so that both are cut up and exported alike.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from PIL import Image

from tilewright import files, schema
from tilewright.board import OPEN, STANDARD_TERRAINS
from tilewright.board.colors import read_color
from tilewright.errors import InputError, count_of, listing, located, quote, unknown_name
from tilewright.files.images import is_bitmap
from tilewright.io.dependencies import Dependencies, resolve
from tilewright.io.parsing import Json, refusing_deep_nesting
from tilewright.io.tiled import tileset_rules
from tilewright.io.tiled.art import MAX_SPRITE_PIXELS, Pictures
from tilewright.io.tiled.document import Tileset, parse
from tilewright.io.tiled.model import Illustrated, TilesetData, validate
from tilewright.log import log
from tilewright.scene.autotiling import BLOB_COUNT, HEX_COUNT, SET_MASKS, STRAIGHT_COUNT
from tilewright.scene.tileset import (
    MAX_INDEX,
    TRANSPOSED,
    TileRows,
    TileRule,
    TileRules,
    UserTileset,
)

LARGEST_TILE = 2048  # pixels
MAX_LISTED_TILES = 2**16
TILED_EXTENSIONS = (".tsx", ".tsj", ".json", ".xml", ".tmx", ".tmj")
RUN = re.compile(r"\s*([0-9]{1,9})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,9})\s*)?")
FIX = "See the manual's page on tilesets."
FORMS = 'give an index such as 3, a list, a run such as "16-31", or false for no tile'

Length = Annotated[int, Meta(ge=1, le=LARGEST_TILE)]
Gap = Annotated[int, Meta(ge=0, le=LARGEST_TILE)]
Shift = Annotated[int, Meta(ge=-LARGEST_TILE, le=LARGEST_TILE)]
# Lists, as msgspec 0.23 crashes the interpreter on a union of a bounded number and a fixed tuple.
Size = Length | Annotated[list[Length], Meta(min_length=2, max_length=2)]


class _Settings(Struct, forbid_unknown_fields=True):
    image: str | None = None
    size: Size | None = None
    margin: Gap = 0
    spacing: Gap = 0
    columns: int | None = None
    transparent: str | list[int] | None = None
    tileset: str | None = None
    cell: Size | None = None
    offset: Annotated[list[Shift], Meta(min_length=2, max_length=2)] | None = None
    pitch: Length | None = None
    edges: Literal["continue", "stop"] = "continue"
    tiles: dict[str, Any] = {}


# The settings that cut up a picture, which a Tiled tileset has for itself.
SHEET_KEYS = ("image", "size", "margin", "spacing", "columns", "transparent")


class _Forms(Struct, forbid_unknown_fields=True):
    variants: Any = None
    masks: Any = None
    parts: list[Any] | None = None
    turned: list[Any] | None = None


@dataclass(frozen=True)
class TilesetFile(UserTileset):
    """`document` is the tileset in the shape of Tiled's JSON, and `dependencies` its pictures.

    If it `is_bare_sheet`, it was made from a TOML file's picture, and names none of its tiles.
    """

    document: Json
    parsed: Tileset
    dependencies: Dependencies
    is_bare_sheet: bool

    @property
    def id_count(self) -> int:
        """A collection of pictures may have gaps between its ids."""
        listed = max(self.parsed.tiles, default=0) + 1
        return max(self.document["tilecount"] if self.parsed.data.image else 0, listed)


def read_tileset(location: files.FilePath) -> TilesetFile:
    path = files.as_path(location)
    return read_tileset_among(Dependencies({}, path.parent, "tileset"), path)


@refusing_deep_nesting()
def read_tileset_among(dependencies: Dependencies, path: Path) -> TilesetFile:
    """`dependencies` gains the file, under its name, and those that it refers to."""
    with files.naming(path):
        if path.name not in dependencies.contents:
            dependencies.contents[path.name] = files.read_bytes(path)
        content = dependencies.contents[path.name]
        if path.suffix.lower() != ".toml" and is_bitmap(content):
            raise InputError(
                "This is a picture, which does not say what its tiles are. Name it as the image of "
                f"a .toml file, and give that. {FIX}"
            )
        if path.suffix.lower() in TILED_EXTENSIONS:
            return _Reader(path, _Settings(), dependencies).read(_parse_tiled(content), "")
        settings = schema.convert(files.parse_toml(content), _Settings, fix=FIX, strict=False)
        reader = _Reader(path, settings, dependencies)
        if settings.tileset is None:
            return reader.read(reader.describe_sheet(), "")
        if stated := [key for key in SHEET_KEYS if getattr(settings, key)]:
            raise InputError(f"The key tileset stands in place of {stated[0]}: give one of them.")
        name = resolve("", settings.tileset)
        with located("tileset"), files.naming(source := dependencies.path_of(name)):
            if name not in dependencies.contents and dependencies.folder is not None:
                dependencies.contents[name] = files.read_bytes(source)
            document = _parse_tiled(dependencies.read(name))
        return reader.read(document, name.rpartition("/")[0])


def _parse_tiled(content: bytes) -> Json:
    document = parse(content)
    if "layers" in document or not (document.get("image") or document.get("tiles")):
        raise InputError("This is no Tiled tileset. In Tiled, choose Export Tileset As.")
    return document


def _ground_size(
    by_key: dict[str, TileRule], images: dict[int, Image.Image]
) -> tuple[int, int] | None:
    """The commonest among the tiles of open ground, or else of terrains, or else among all."""
    rules = TileRules(by_key)
    terrains = [rules.terrain_key(each) for each in STANDARD_TERRAINS.values()]
    for keys in ([rules.terrain_key(STANDARD_TERRAINS[OPEN])], terrains, by_key):
        choices = (variants for key in keys if key for variants in by_key[key].choices)
        tiles = sorted({tile & ~TRANSPOSED for variants in choices for tile in variants})
        if sizes := Counter(images[tile].size for tile in tiles):
            return sizes.most_common(1)[0][0]
    return None


def _pair(size: int | Sequence[int]) -> tuple[int, int]:
    return (size, size) if isinstance(size, int) else (size[0], size[1])


def _fitting(length: int, tile: int, margin: int, spacing: int) -> tuple[int, bool]:
    """How many tiles Tiled finds along a side, and whether they fill it, but for a last gap."""
    count = max(0, length - margin + spacing) // (tile + spacing)
    left_over = length - margin - count * (tile + spacing) + spacing
    return count, count > 0 and left_over in (0, margin, spacing, margin + spacing)


class _Reader:
    def __init__(self, path: Path, settings: _Settings, dependencies: Dependencies) -> None:
        self._path, self._settings, self._dependencies = path, settings, dependencies
        self._pictures = Pictures(dependencies)
        self._indices: Sequence[int] = ()
        self._listed = 0

    def describe_sheet(self) -> Json:
        settings = self._settings
        if not settings.image or settings.size is None:
            raise InputError(
                f"The key {'size' if settings.image else 'image'} is missing. Begin the file with "
                'lines such as image = "tiles.png" and size = 16, above [tiles].'
            )
        width, height = _pair(settings.size)
        document: Json = {"name": self._path.stem, "image": settings.image}
        document |= {"tilewidth": width, "tileheight": height}
        document |= {"margin": settings.margin, "spacing": settings.spacing}
        if settings.transparent is not None:
            document["transparentcolor"] = read_color("transparent", settings.transparent)
        picture = self._sheet(validate(document, TilesetData), "")
        (columns, fills_width), (rows, fills_height) = (
            _fitting(length, tile, settings.margin, settings.spacing)
            for length, tile in zip(picture.size, (width, height), strict=True)
        )
        if settings.columns not in (None, columns) or not (
            (fills_width and fills_height) or (settings.columns and rows)
        ):
            raise InputError(self._misfit(picture, width, height, columns if rows else 0))
        return document

    def _misfit(self, picture: Image.Image, width: int, height: int, columns: int) -> str:
        settings = self._settings
        problem = (
            f"size: {settings.image} is {picture.width} × {picture.height} pixels, which is not "
            f"{settings.columns or 'whole'} columns and whole rows of {width} × {height} tiles "
            f"with margin {settings.margin} and spacing {settings.spacing}."
        )
        gaps = (
            f" It fits margin = {margin} and spacing = {spacing}."
            for spacing in range(5)
            for margin in range(5)
            if (picture.width - 2 * margin + spacing) % (width + spacing) == 0
            and (picture.height - 2 * margin + spacing) % (height + spacing) == 0
            and (margin, spacing) != (settings.margin, settings.spacing)
        )
        accept = f", or to ignore the spare pixels, set columns = {columns}" if columns else ""
        return f"{problem}{next(gaps, '')} Correct size, margin or spacing{accept}."

    def _sheet(self, data: Illustrated, folder: str) -> Image.Image:
        with located("image"):
            return self._pictures.picture(data, folder)

    def read(self, document: Json, folder: str) -> TilesetFile:
        settings, tileset = self._settings, Tileset(validate(document, TilesetData), folder)
        data = tileset.data
        if data.image:
            document = document | self._measure_sheet(data, folder)
            self._indices = range(document["tilecount"])
        else:
            self._indices = sorted(index for index, tile in tileset.tiles.items() if tile.image)
        if (highest := max([*self._indices[-1:], *tileset.tiles], default=0)) >= MAX_INDEX:
            raise InputError(
                f"There is a tile {highest:,}, and tiles may count up to {MAX_INDEX - 1:,}. Use "
                "fewer, or in Tiled give them lower ids."
            )
        stated = TileRules(dict.fromkeys(settings.tiles, TileRule()))
        ground = settings.tiles.get(stated.terrain_key(STANDARD_TERRAINS[OPEN]) or OPEN)
        named = tileset_rules.named_tiles(tileset, ground if isinstance(ground, str) else "")
        can_turn = data.tilewidth == data.tileheight and not (settings.cell or settings.offset)
        by_key = self._read_table(named, can_turn=can_turn and bool(data.image))
        if not by_key:
            raise InputError(
                "No tile has a name. List them under [tiles] in a .toml file, as in wall = 3, or "
                f"in Tiled give them classes such as wall. {FIX}"
            )
        images = self._cut(tileset, by_key)
        sizes = {image.size for image in images.values()}
        size = _ground_size(by_key, images) or (data.tilewidth or 1, data.tileheight or 1)
        cell = _pair(settings.cell or size)
        own_offset = round(data.tileoffset.x), round(data.tileoffset.y)
        centered = own_offset[0] + (cell[0] - size[0]) // 2, own_offset[1]
        offset = _pair(settings.offset or centered)
        if max(*cell, *map(abs, offset)) > LARGEST_TILE:
            raise InputError(f"Tiles and their offset may have up to {LARGEST_TILE:,} pixels.")
        by_depth = any(width > cell[0] or height > cell[1] for width, height in sizes)
        rules = TileRules(by_key, settings.edges == "continue", by_depth)
        return TilesetFile(
            *(self._path, rules, images, cell, offset, settings.pitch),
            *(document, tileset, self._dependencies, settings.image is not None),
        )

    def _measure_sheet(self, data: TilesetData, folder: str) -> Json:
        """Tiled goes by the picture as it is now, and not by what its file says of it."""
        if not (0 < data.tilewidth <= LARGEST_TILE and 0 < data.tileheight <= LARGEST_TILE):
            raise InputError(
                f"Tiles cannot be {data.tilewidth} × {data.tileheight} pixels: give 1 to "
                f"{LARGEST_TILE:,} each way."
            )
        width, height = self._sheet(data, folder).size
        columns, _ = _fitting(width, data.tilewidth, data.margin, data.spacing)
        rows, _ = _fitting(height, data.tileheight, data.margin, data.spacing)
        counts = {"columns": columns, "tilecount": rows * columns}
        return counts | {"imagewidth": width, "imageheight": height}

    def _cut(self, tileset: Tileset, by_key: dict[str, TileRule]) -> dict[int, Image.Image]:
        images, pixels = dict[int, Image.Image](), 0
        for key, rule in by_key.items():
            with located(key):
                for index in sorted(rule.tiles - images.keys()):
                    self._check_index(index)
                    images[index] = image = self._pictures.tile_image(tileset, index)
                    pixels += image.width * image.height
                    if pixels > MAX_SPRITE_PIXELS or len(images) > MAX_LISTED_TILES:
                        raise InputError("The tiles are too many or too large. Name fewer.")
        return images

    # The table [tiles]

    def _read_table(self, named: dict[str, TileRule], *, can_turn: bool) -> dict[str, TileRule]:
        """The table goes before a Tiled tileset's names. An entry may borrow either's tiles."""
        table, own = self._settings.tiles, dict[str, TileRule]()
        borrowers = {
            key: value
            for key, value in table.items()
            if isinstance(value, str) and re.search(r"[^\W\d]", value)
        }
        for key, value in table.items():
            if key in _Settings.__struct_fields__:
                raise InputError(f"The key {key} lies under [tiles]. Move it above that line.")
            if key not in borrowers:
                with located(f"tiles.{key}"):
                    own[key] = self._read_rule(key, value, can_turn=can_turn)
        for key, value in borrowers.items():
            lenders = named | own
            if (lender := TileRules(lenders).key_for(value)) is None:
                with located(f"tiles.{key}"):
                    if not lenders or Path(value).suffix:
                        raise InputError(f"{quote(value)} is no tile of the sheet: {FORMS}.")
                    raise unknown_name("name of tiles", value, lenders)
            own[key] = lenders[lender]
        stated = TileRules(own)
        rest = {name: rule for name, rule in named.items() if stated.key_for(name) is None}
        return {key: own[key] for key in table} | rest

    def _read_rule(self, key: str, value: object, *, can_turn: bool) -> TileRule:
        if value is False:
            return TileRule()
        if not isinstance(value, dict):
            tiles = self._tiles(value)
            if len(tiles) in (STRAIGHT_COUNT, BLOB_COUNT):
                return TileRule(tuple((tile,) for tile in tiles))
            if len(tiles) == HEX_COUNT:
                log.warning(
                    f"{self._path}: the {HEX_COUNT} tiles of {key} are taken as variants. If they "
                    "are a set for hexes, write { masks = ... }, and if not, { variants = ... }."
                )
            return TileRule((tiles,))
        forms = schema.convert(value, _Forms, fix=FIX)
        if set(value) not in ({"variants"}, {"masks"}, {"parts"}, {"parts", "turned"}):
            raise InputError("Give one of variants, masks and parts. Only parts can be turned.")
        if forms.variants is not None:
            return TileRule((self._tiles(forms.variants),))
        if forms.parts is None:
            return TileRule(self._read_set(forms.masks))
        parts = self._read_rows(forms.parts)
        if forms.turned is not None:
            turned = self._read_rows(forms.turned)
        elif can_turn:
            turned = tuple(tuple(n | TRANSPOSED for n in row) for row in zip(*parts, strict=True))
        else:
            turned = ()
        return TileRule(_set_from_parts(parts), is_adaptable=True, parts=parts, turned=turned)

    def _read_set(self, value: object) -> TileRows:
        """A list within it is the variants of one position."""
        choices: list[tuple[int, ...]] = []
        for item in value if isinstance(value, list) else [value]:
            tiles = self._tiles(item)
            choices += [tiles] if isinstance(item, list) else [(tile,) for tile in tiles]
        if len(choices) not in SET_MASKS:
            raise InputError(
                f"masks has {count_of(len(choices), 'tile')}: give {STRAIGHT_COUNT} or "
                f"{BLOB_COUNT} for squares, or {HEX_COUNT} for hexes."
            )
        return tuple(choices)

    def _read_rows(self, value: list[Any]) -> TileRows:
        is_one_row = all(isinstance(item, int) for item in value)
        rows = tuple(map(self._tiles, [value] if is_one_row else value))
        if len(set(map(len, rows))) != 1:
            raise InputError(f"The rows of {quote(value)} differ in length. Make them a rectangle.")
        return rows

    def _tiles(self, value: object) -> tuple[int, ...]:
        tiles: list[int] = []
        for item in value if isinstance(value, list) and value else [value]:
            for run in self._runs(item):
                self._listed += len(run)
                if self._listed > MAX_LISTED_TILES:
                    raise InputError(f"Over {MAX_LISTED_TILES:,} tiles are listed. List fewer.")
                tiles += run
        return tuple(tiles)

    def _runs(self, item: object) -> list[range]:
        if type(item) is int:
            ends = [(item, item)]
        else:
            found = [RUN.fullmatch(part) for part in item.split(",")] if type(item) is str else []
            ends = [(int(run[1]), int(run[2] or run[1])) for run in found if run]
            if not ends or len(ends) < len(found):
                raise InputError(f"{quote(item)} is no tile: {FORMS}.")
        for first, last in ends:
            self._check_index(first)
            self._check_index(last)
        return [range(a, b + 1) if a <= b else range(a, b - 1, -1) for a, b in ends]

    def _check_index(self, index: int) -> None:
        if index not in self._indices:
            known = self._indices
            choices = f"give {known[0]} to {known[-1]}" if known else "add some"
            fix = f"{choices}. They count in reading order"
            if known and len(known) <= known[-1] - known[0]:  # a collection's ids may have gaps
                fix = f"give one of {listing(list(map(str, known)))}"
            raise InputError(
                f"There is no tile {quote(index)}, as the tileset has "
                f"{count_of(len(known), 'tile')}: {fix}."
            )


def _set_from_parts(parts: TileRows) -> TileRows:
    """For an area, the parts are its corners, its edges and its middle (a nine-slice)."""

    def pick(count: int, goes_back: int, goes_on: int) -> int:
        return count // 2 if goes_back == goes_on else count - 1 if goes_back else 0

    sides = ([position >> side & 1 for side in range(4)] for position in range(STRAIGHT_COUNT))
    return tuple(
        (parts[pick(len(parts), north, south)][pick(len(parts[0]), west, east)],)
        for north, east, south, west in sides
    )
