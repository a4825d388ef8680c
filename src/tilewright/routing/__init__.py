"""Movement rules, the router and its results."""

from tilewright.routing.movement import DIAGONAL_RULES, MOVEMENTS, Movement, read_movement
from tilewright.routing.results import Result, Route, Wave
from tilewright.routing.router import Router, Source
from tilewright.routing.scenario import Scenario

__all__ = [
    "DIAGONAL_RULES",
    "MOVEMENTS",
    "Movement",
    "Result",
    "Route",
    "Router",
    "Scenario",
    "Source",
    "Wave",
    "read_movement",
]
