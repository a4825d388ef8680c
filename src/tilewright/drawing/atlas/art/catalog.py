"""The catalog of the atlas's art: the sheets that draw each terrain, by the name of its art.

An entry is added by `register`, beside its painter. `atlas.layers` places it with no further edit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from tilewright.drawing.atlas.art.context import ArtContext
from tilewright.drawing.canvas import Sprite

Numbers = NDArray[Any] | int
# Paints one sprite, given a mask and a variant.
SpritePainter = Callable[[ArtContext, int, int], Sprite]
# How a hex's variant is chosen. `export.sprite_sheets` explains each one to other engines.
VariantRule = Literal["phase", "any", "line", "woods", "town", "span", "corner"]
# Where a decoration is drawn. `atlas.layers` has the order.
DecorationLayer = Literal["on sand", "on marsh", "fields", "low", "tall", "buildings"]

VARIANTS = 6
# The name of a sheet of the user's own art begins with that of its look, which ends in this.
OWN_MARK = "~"

# What a sheet's masks mean, in the words of sheets.json.
IGNORED = "nothing: all 64 sprites are alike"
AREA = "the sides where the area continues"
FRINGE = "for a hex outside the area, the sides where the area lies"
PATCH = "the sides that a lone patch reaches, where the neighbors' masks do not match its own"
LINKS = "the sides that the line leaves by"
LOOSE_ENDS = "the sides where the line stops short, as no neighbor links back"
CROSSINGS = "the sides by which roads and rivers cross the hex"
MOUTHS = "for a hex of water, the sides where a river meets it"
BRANCHES = "for a hex of super river, the sides where a river joins it"
EDGES = "the sides that it runs along"
RIVER_CORNERS = "the corners where a side river meets the hex, each as the side that begins there"
BRIDGED = "the sides where the line crosses a side river; one of the two hexes draws each"
ARMS = (
    "two bits each, from the lowest, for the side before the corner, the side after it, and the "
    "side that leads away from it: 0 for no river and 2 for a river; 1 or 3 in place of 2, at both "
    "ends of a side, makes the river lean counterclockwise or clockwise there"
)

# What a hex's props stand on.
Soil = Literal["grass", "sand", "tundra", "snow"]
SOILS: tuple[Soil, ...] = get_args(Soil)
# The sorts of hex on which a ground texture may look different.
Surroundings = Literal["cold", "land"]
# Each field of a `Setting` is a byte.
SETTING_BITS = 8


class Setting(NamedTuple):
    """A variant that is fitted to its hex. There are too many to export, so sheets have none.

    `sides` is a second mask: for props the rivers along the sides, and for ground the hexes that
    it `changes_on`, with C for the hex itself. `yielding` is such a mask of the hexes where a
    shore gives way, to make a bay or a cape.
    """

    variant: int
    sides: int
    soil: Soil
    yielding: int

    @staticmethod
    def pack(
        variants: Numbers, sides: Numbers, soils: Numbers, yielding: Numbers = 0
    ) -> NDArray[Any]:
        """The variants that a painter is given. `soils` are indices into `SOILS`."""
        fields = (variants, sides, soils, yielding)
        return np.asarray(sum(each << SETTING_BITS * index for index, each in enumerate(fields)))

    @classmethod
    def unpack(cls, packed: int) -> "Setting":
        variant, sides, soil, yielding = packed.to_bytes(len(cls._fields), "little")
        return cls(variant, sides, SOILS[soil], yielding)


class SpriteSheet(NamedTuple):
    """A sprite for each mask, in each of some variants."""

    stem: str
    paint: SpritePainter
    mask_meaning: str
    variants: int = VARIANTS
    variant_rule: VariantRule = "any"
    # Tells apart the sheets of one texture or decoration, such as "_fringe".
    suffix: str = ""
    # Ground is clipped to its hex. Other sprites may overhang the neighbors.
    is_ground: bool = False
    # Whether its sprite for a full mask hides all that lies beneath.
    is_opaque: bool = False
    # If given, its painter takes a `Setting`, whose `sides` are the hexes of this sort.
    changes_on: Surroundings | None = None
    # The art of the terrains that its tiles mean in a Tiled map. By default, that of its stem.
    stands_for: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        return self.stem + self.suffix


class TextureSheets(NamedTuple):
    """The sheets of a ground texture. `paint_classic` takes a mask, and stays inside the hex."""

    inner: SpriteSheet
    fringe: SpriteSheet
    patch: SpriteSheet
    paint_classic: Callable[[ArtContext, int], Sprite]
    # If so, it lies over a beach as well as over the water, as ice does.
    covers_shore: bool = False


class Decoration(NamedTuple):
    """The sheets of what stands on the ground. `clearing` leaves room for roads and rivers."""

    sheet: SpriteSheet
    layer: DecorationLayer
    clearing: SpriteSheet | None = None
    # If so, roads are drawn over it, and it makes a clearing only for a river.
    carries_roads: bool = False
    # Whether its painters take a `Setting`: to draw back from a side river, and to match the soil.
    avoids_rivers: bool = False
    matches_soil: bool = False


@dataclass(frozen=True, kw_only=True)
class BaseArt:
    # The factor that shrinks its decoration to fit inside the hex, for a classic sheet.
    classic_size: float = 1
    classic_variant: int = 1
    # The penalty for a label that covers it.
    clutter: int = 0


@dataclass(frozen=True, kw_only=True)
class AreaArt(BaseArt):
    """Ground textures from the bottom up, and a decoration on them. Either may be left out.

    A texture that `atlas.layers` places by a rule of its own, such as snow, follows only that rule.
    """

    ground: tuple[TextureSheets, ...] = ()
    decoration: Decoration | None = None
    # On a hex that has woods too, this is drawn in place of both decorations.
    wooded: Decoration | None = None
    # The art of the terrains that its masks run on into, so that no gap shows between them.
    runs_into: tuple[str, ...] = ()
    # What it does to the grass around it.
    grass: Literal["lush", "dry", "upland"] | None = None
    # What the hills and peaks on it stand on.
    soil: Soil = "grass"


@dataclass(frozen=True, kw_only=True)
class LineArt(BaseArt):
    sheet: SpriteSheet
    ends: SpriteSheet | None = None
    # Over water or a pit, a causeway replaces the line, and a trestle lies under it.
    causeway: SpriteSheet | None = None
    trestle: SpriteSheet | None = None
    bridge: SpriteSheet | None = None
    side_bridge: SpriteSheet | None = None
    is_hidden_by_paving: bool = False
    # For another line's art in the user's color: that art, and how to recolor any sheet of it.
    model: "LineArt | None" = None
    recolored: Callable[[SpriteSheet], SpriteSheet] | None = None


@dataclass(frozen=True, kw_only=True)
class SideArt(BaseArt):
    sheet: SpriteSheet


@dataclass(frozen=True, kw_only=True)
class SideRiverArt(SideArt):
    """Its `sheet` is for where one sprite must do: in a classic sheet, and as a brush in Tiled."""

    bends: SpriteSheet
    mouths: SpriteSheet
    ends: SpriteSheet


Art = AreaArt | LineArt | SideArt
AnyArt = TypeVar("AnyArt", bound=Art)

# The keys are values of `Terrain.art`.
ART: dict[str, Art] = {}


def register(name: str, art: AnyArt) -> AnyArt:
    named_sheet(name, art)  # which must exist
    ART[name] = art
    return art


def named_sheet(name: str, art: Art) -> SpriteSheet:
    """The sheet that has the art's own name. It is the terrain's brush in a Tiled map."""
    if isinstance(art, AreaArt):
        sheets = [texture.inner for texture in art.ground]
        sheets += [art.decoration.sheet] if art.decoration else []
    else:
        sheets = [art.sheet]
    for sheet in sheets:
        if sheet.name == name:
            return sheet
    raise ValueError(f"The art {name} needs a texture, decoration or sheet of that name.")
