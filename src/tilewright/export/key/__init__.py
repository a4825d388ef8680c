"""The key of a map for the table: its rooms, towns and places, in words.

All of it is made from the board when it is written, so no seed's board depends on it.
"""

from tilewright.export.key.contents import KeyItems
from tilewright.export.key.context import KeyContext
from tilewright.export.key.document import Key, Section
from tilewright.export.key.dungeon import ELSEWHERE, DungeonKey
from tilewright.export.key.floor_plan import FloorPlan
from tilewright.export.key.world import WorldKey
from tilewright.export.options import KeyOptions
from tilewright.scene import Scene, captions


def key_of(scene: Scene, options: KeyOptions) -> Key:
    """It has no sections if the map has nothing to list."""
    context, plan = KeyContext(scene, options), FloorPlan(scene.board)
    contents = KeyItems(context, plan)
    sections = WorldKey(context, plan).sections()
    if plan.rooms or scene.is_dungeon:
        sections = DungeonKey(context, plan, contents).sections() + sections
    else:
        sections.append(Section(ELSEWHERE, list(contents.outside_rooms())))
    filled = [section for section in sections if section.paragraphs or section.entries]
    return Key(*captions.headings(scene), filled)
