"""The exact walls and the lights of a Universal VTT file, for a scene that has its picture."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from tilewright import schema
from tilewright.export.foundry.walls import Segment, segment_for
from tilewright.export.tabletop.fixtures import Light
from tilewright.io.attachments import options_of
from tilewright.io.coverage import Points
from tilewright.io.uvtt import UvttAttachment, terrains_by_kind

Number = Annotated[float, Meta(gt=-(2**31), lt=2**31)]


class _Position(Struct):
    x: Number
    y: Number


class _Light(Struct):
    position: _Position
    range: Number
    color: Annotated[str, Meta(pattern="^[0-9A-Fa-f]{6,8}$")] = "ffffff"


def exact_segments(source: UvttAttachment) -> Iterator[Segment]:
    """Each line means what it was read as. A cropped export still has those beyond its picture."""
    terrains, size = terrains_by_kind(options_of(source).legend), source.document.size
    for part in source.document.parts():
        if (terrain := terrains[part.kind]) and (kind := segment_for(terrain)):
            for ends in map(np.array, pairwise(part.points)):
                if (ends.max(axis=0) >= 0).all() and (ends.min(axis=0) <= size).all():
                    yield kind._replace(ends=ends)


def own_lights(source: UvttAttachment) -> Iterator[tuple[Points, Light]]:
    """Each with its (x, y), in cells. The file's colors begin with their opacity."""
    document, fix = source.document, f"Correct the lights of {source.name}, or export it again."
    for each in schema.convert(document.json.get("lights") or [], list[_Light], fix=fix):
        place = np.array([each.position.x, each.position.y]) - document.corner
        yield place, Light(abs(each.range), each.color[-6:])
