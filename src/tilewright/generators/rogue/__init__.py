"""A level by the rules of Rogue 5.4.4: a room in each sector, joined by bent corridors."""

from tilewright.generators.dungeon.building import Dungeon
from tilewright.generators.rogue.contents import stock
from tilewright.generators.rogue.layout import dig
from tilewright.generators.rogue.options import RogueOptions

ROGUE = Dungeon(dig, stock).generator(
    name="rogue",
    summary="A level as in Rogue: rooms in sectors, secrets, traps, gold, items and monsters.",
    version=2,
    options=RogueOptions,
)
