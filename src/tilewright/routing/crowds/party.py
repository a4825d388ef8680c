"""Some of a plan's units."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright._kernels.lacam import LaCAM
from tilewright.routing.crowds.floor import Floor, Numbers


class Party(NamedTuple):
    """Their numbers, and their first and last cells. A unit's number is also that of its table."""

    units: Numbers
    starts: Numbers
    goals: Numbers

    def part(self, members: Sequence[int]) -> "Party":
        return Party(*(numbers[sorted(members)] for numbers in self))

    def search(self, floor: Floor, order: Numbers) -> LaCAM:
        pusher = floor.new_pusher()
        pusher.set_goals(floor.tables, self.units)
        return LaCAM(pusher, self.starts, order)
