"""Movement rules, the router and its results."""

from tilewright.routing.field import Field
from tilewright.routing.movement import (
    MOVEMENTS,
    Movement,
    MovementLike,
    read_movement,
    usual_movement,
)
from tilewright.routing.route import Route, Scenario
from tilewright.routing.router import MapLike, Router, context_of, release_router, router_for
from tilewright.routing.sources import SourcesLike
from tilewright.routing.wave import Wave

__all__ = [
    "MOVEMENTS",
    "Field",
    "MapLike",
    "Movement",
    "MovementLike",
    "Route",
    "Router",
    "Scenario",
    "SourcesLike",
    "Wave",
    "context_of",
    "read_movement",
    "release_router",
    "router_for",
    "usual_movement",
]
