"""The parts of Tiled's JSON format that we read, as types that msgspec validates.

Fields have Tiled's own names. Other keys are ignored here, and survive because writing back edits
the file's text.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

from tilewright import schema
from tilewright.errors import located
from tilewright.io.parsing import Json

Value = TypeVar("Value")

# On a map, this property holds the board as we saved it. On a tileset, it marks one of ours.
BOARD_PROPERTY = "tilewright"
# On a layer of our tiles, the name that we gave it. A copy has another name, and is the user's.
LAYER_PROPERTY = "tilewright_layer"
# On the user's tileset in a map that we wrote, this holds its `TileRules` as JSON.
RULES_PROPERTY = "tilewright_rules"
# On each tile layer that we drew with that tileset, this says what the layer shows.
SHOWS_PROPERTY = "tilewright_shows"
# The properties by which one of our tiles stands for a terrain, or for two, as wooded hills do.
TERRAIN_KEYS = (("terrain", "mask"), ("terrain2", "mask2"))

# The bounds keep out NaN and infinity, and let sums of coordinates fit NumPy's integers.
Real = Annotated[float, Meta(gt=-(2**48), lt=2**48)]
Integer = Annotated[int, Meta(gt=-(2**31), lt=2**31)]
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]
Mask = Annotated[int, Meta(ge=0, lt=2**9)]
TileSize = Annotated[int, Meta(ge=1, le=2**14)]
LayerType = Literal["tilelayer", "objectgroup", "imagelayer", "group"]


def validate(data: object, kind: type[Value]) -> Value:
    """Numbers may be given as text, as they are in XML."""
    return schema.convert(data, kind, fix="Correct it in Tiled, and save again.", strict=False)


class Point(Struct):
    x: Real
    y: Real


class Offset(Struct, frozen=True):
    x: Real = 0
    y: Real = 0


class Property(Struct):
    name: str = ""
    value: Any = None
    type: str = ""


class Element(Struct, kw_only=True):
    """Anything that can have a name, a class and custom properties."""

    name: str = ""
    class_: str = field(default="", name="class")
    type: str = ""
    # Before Tiled 1.2, JSON had an object of names and values here.
    properties: list[Property] | dict[str, Any] = []

    @property
    def class_name(self) -> str:
        """Of a tile or an object. Tiled 1.9 calls it class, and other versions type."""
        return self.class_ or self.type

    def property_list(self) -> list[Property]:
        if isinstance(self.properties, dict):
            return [Property(name, value) for name, value in self.properties.items()]
        return self.properties

    def property_items(self) -> list[tuple[str, Any]]:
        """Names as they are written, and values. The members of a class count as properties."""
        if not self.properties:
            return []
        return list(_flatten({each.name: each.value for each in self.property_list()}))

    def property_values(self) -> dict[str, Any]:
        """By their names in lower case."""
        return {name.casefold(): value for name, value in self.property_items()}


def _flatten(values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flatten(value)
        else:
            yield name, value


class Illustrated(Element):
    """A tileset, a tile or a layer, any of which may refer to a picture."""

    image: str = ""
    transparentcolor: str = ""


class ObjectData(Element):
    id: int = 0
    template: str = ""
    gid: Gid = 0
    x: Real = 0
    y: Real = 0
    width: Real = 0
    height: Real = 0
    rotation: Real = 0
    visible: bool = True
    point: bool = False
    ellipse: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Any = None


class ObjectGroup(Struct):
    objects: list[ObjectData] = []


class AnimationFrame(Struct):
    tileid: Count


class TileData(Illustrated):
    """In a collection of images, `x`, `y`, `width` and `height` cut a part out of `image`."""

    id: Count = 0
    x: Integer = 0
    y: Integer = 0
    width: Count = 0
    height: Count = 0
    imagewidth: Real = 0
    imageheight: Real = 0
    probability: Real = 1
    animation: list[AnimationFrame] = []
    objectgroup: ObjectGroup = field(default_factory=ObjectGroup)
    # Before Tiled 1.5: for each corner, an index into the tileset's `terrains`, or -1.
    terrain: list[int] = []

    def terrain_masks(self) -> list[tuple[str, int | None]]:
        """The terrains that it stands for by `TERRAIN_KEYS`, each with its mask if it has one."""
        values, found = self.property_values(), list[tuple[str, int | None]]()
        for terrain, mask in TERRAIN_KEYS:
            if terrain in values and mask in values:
                with located(f"The property {mask!r} of tile {self.id}"):
                    found.append((str(values[terrain]), validate(values[mask], Mask)))
            elif terrain in values:
                found.append((str(values[terrain]), None))
        return found


class WangTile(Struct):
    """`wangid` has a color for each side and corner, counted from 1, or 0 for none."""

    tileid: int
    wangid: list[int]


class WangColor(Element):
    """`tile` is the one that stands for it in Tiled's lists, or -1."""

    tile: int = -1
    probability: Real = 1


class WangSet(Struct):
    name: str = ""
    colors: list[WangColor] = []
    wangtiles: list[WangTile] = []


class Transformations(Struct, frozen=True):
    """How a terrain brush may flip and turn a tileset's tiles."""

    hflip: bool = False
    vflip: bool = False
    rotate: bool = False
    preferuntransformed: bool = False


class TileGrid(Struct, frozen=True):
    orientation: str = "orthogonal"
    height: Real = 0


class TilesetData(Illustrated):
    """With a `source`, all but `firstgid` is in that file."""

    firstgid: Gid = 1
    source: str | None = None
    tilewidth: Count = 0
    tileheight: Count = 0
    tilecount: Count | None = None
    margin: Count = 0
    spacing: Count = 0
    tileoffset: Offset = Offset()
    grid: TileGrid = TileGrid()
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    transformations: Transformations = Transformations()
    wangsets: list[WangSet] = []
    terrains: list[WangColor] = []
    # Before Tiled 1.2, JSON had tiles by their ids, and their properties apart.
    tiles: list[TileData] | dict[Count, TileData] = []
    tileproperties: dict[Count, dict[str, Any]] = {}


class TemplateData(Struct):
    object: Json
    tileset: TilesetData | None = None


class Chunk(Struct):
    """A rectangle of an infinite map's layer."""

    width: Integer
    height: Integer
    data: str | list[Gid]
    x: Integer = 0
    y: Integer = 0


class LayerData(Illustrated, kw_only=True):
    type: LayerType
    id: int = 0
    visible: bool = True
    opacity: Real = 1
    tintcolor: str = ""
    offsetx: Real | None = None
    offsety: Real | None = None
    # Of a tile layer.
    x: Real = 0
    y: Real = 0
    width: Real = 0
    height: Real = 0
    encoding: str | None = None
    compression: str = ""
    data: str | list[Gid] = ""
    chunks: list[Chunk] = []
    # Of an object layer. They are validated later, once their templates are applied.
    objects: list[Json] = []
    draworder: str = "topdown"
    # Of an image layer.
    repeatx: bool = False
    repeaty: bool = False
    # Of a group.
    layers: list["LayerData"] = []


class MapData(Element, kw_only=True):
    orientation: str
    width: Integer
    height: Integer
    tilewidth: TileSize
    tileheight: TileSize
    layers: list[LayerData]
    tilesets: list[TilesetData] = []
    infinite: bool = False
    hexsidelength: Count = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    renderorder: str = "right-down"
    backgroundcolor: str = ""
    nextlayerid: int | None = None
    nextobjectid: int | None = None
