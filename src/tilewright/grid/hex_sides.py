"""A hex's sides by number, clockwise, for code that works on hexes alone."""

SIDES = 6
EVERY_SIDE = 2**SIDES - 1
CENTER = 2**SIDES


def opposite(side: int) -> int:
    return (side + SIDES // 2) % SIDES


def sides_of(mask: int) -> list[int]:
    return [side for side in range(SIDES) if mask >> side & 1]
