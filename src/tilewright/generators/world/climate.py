"""A world's rain and warmth."""

from typing import NamedTuple

import numpy as np

from tilewright.board import markers
from tilewright.generators.flat_grid import ONE, STEP, FlatGrid, Numbers, ranks
from tilewright.generators.world.land import Land
from tilewright.generators.world.relief import Relief
from tilewright.generators.world.sketch import Sketch
from tilewright.grid import Flags
from tilewright.rng import Rng

# The air's humidity, out of `ONE`, and how it changes with each hex that it crosses.
GAIN_OVER_WATER = 110
GAIN_OVER_LAND = 14
METERS_TO_DRY_AIR = 4200
# What a planet's belts add to that, from the equator to a pole in steps of 15 degrees.
RAIN_BELTS = (330, 110, -330, -20, 150, 30, -100)

WEATHER_LENGTH = 8 * STEP
# Whole worlds are up to this much wetter or drier, in points of moisture, and warmer or colder.
WETTER_BY = 5
WARMER_BY = 3
METERS_PER_DEGREE = 170
ICE = -9  # degrees Celsius
# The moisture, and then the temperature, that the air takes on around terrain that is drawn.
DRAWN_MOISTURE = {"forest": 80, "jungle": 95, "marsh": 90, "sand": 0}
DRAWN_TEMPERATURE = {"ice": -12, "tundra": -2, "jungle": 26, "sand": 20}


class ClimateKind(NamedTuple):
    """Degrees Celsius at sea level, in a region and on a planet, and the range of moisture.

    A moisture is then limited to 0 to 100. Only a region that `is_extreme` has ice, tundra and
    jungle, which every planet may have.
    """

    north: int
    south: int
    pole: int
    equator: int
    driest: int
    wettest: int
    is_extreme: bool = True


CLIMATES = {
    "temperate": ClimateKind(5, 20, -17, 30, 0, 100, is_extreme=False),
    "arctic": ClimateKind(-12, 7, -30, 12, 15, 90),
    "desert": ClimateKind(26, 34, -5, 38, -30, 32),
    "tropical": ClimateKind(27, 30, 8, 32, 38, 120),
}


class Climate(NamedTuple):
    moisture: Numbers
    temperature: Numbers
    is_extreme: bool

    @property
    def is_icy(self) -> Flags:
        return (self.temperature <= ICE) & self.is_extreme


def make_climate(
    flat: FlatGrid, land: Land, relief: Relief, sketch: Sketch, name: str, wind: str, rng: Rng
) -> Climate:
    """The wind gains moisture over water and loses it over mountains, leaving a rain shadow."""
    kind, is_planet = CLIMATES[name], flat.grid.wraps_cols
    (_, ys), (_, height) = flat.centers, flat.extent
    latitude = np.abs(2 * ys - height) * ONE // height
    humidity = flat.blur(_humidity(flat, land, relief, wind), 2)
    rain = humidity + flat.noise(rng, WEATHER_LENGTH, 3) // 8
    if is_planet:
        rain += _belts(latitude)
    moisture = kind.driest + ranks(rain, land.is_dry) * (kind.wettest - kind.driest) // ONE
    moisture += rng.between(-WETTER_BY, WETTER_BY)
    if is_planet:
        at_sea = kind.equator * ONE - latitude * latitude * (kind.equator - kind.pole) // ONE
    else:
        at_sea = kind.north * ONE + ys * (kind.south - kind.north) * ONE // height
    thousandths = (
        at_sea
        + rng.between(-WARMER_BY, WARMER_BY) * ONE
        - relief.ground * ONE // METERS_PER_DEGREE
        + flat.noise(rng, WEATHER_LENGTH) * (2 if is_planet or kind.is_extreme else 1)
    )
    moisture = _drawn_toward(flat, sketch, np.clip(moisture, 0, 100), DRAWN_MOISTURE)
    temperature = _drawn_toward(flat, sketch, thousandths // ONE, DRAWN_TEMPERATURE)
    return Climate(
        np.where(land.is_water, 100, sketch.numbers_or(markers.MOISTURE, moisture)),
        sketch.numbers_or(markers.TEMPERATURE, temperature),
        is_planet or kind.is_extreme,
    )


def _belts(latitude: Numbers) -> Numbers:
    belts = np.array([*RAIN_BELTS, RAIN_BELTS[-1]], np.int64)
    belt, share = np.divmod(latitude * (len(RAIN_BELTS) - 1), ONE)
    rain: Numbers = belts[belt] + np.diff(belts)[belt] * share // ONE
    return rain


def _drawn_toward(
    flat: FlatGrid, sketch: Sketch, values: Numbers, usual: dict[str, int]
) -> Numbers:
    """Blend values toward those that suit the terrains drawn on a hex and near it."""
    for art, suitable in usual.items():
        if (is_drawn := sketch.areas_like(art)).any():
            weight = np.maximum(flat.blur(is_drawn * ONE, 3), is_drawn * ONE * 9 // 10)
            values = values + (suitable - values) * weight // ONE
    return values


def _humidity(flat: FlatGrid, land: Land, relief: Relief, wind: str) -> Numbers:
    is_crosswise = wind in ("west", "east")

    def along_wind(values: Numbers) -> Numbers:
        """A view whose first axis runs downwind."""
        plane = flat.plane(values).T if is_crosswise else flat.plane(values)
        return plane if wind in ("west", "north") else plane[::-1]

    humidity = np.zeros(flat.count, np.int64)
    gains = along_wind(np.where(land.is_water, GAIN_OVER_WATER, GAIN_OVER_LAND))
    air = np.full(gains.shape[1], ONE, np.int64)
    lanes, uplifts = along_wind(humidity), along_wind(relief.uplift)
    # Around a planet it blows twice, so that the air at the seam has come over the far side.
    for _ in range(2 if flat.grid.wraps_cols and is_crosswise else 1):
        for lane, gain, uplift in zip(lanes, gains, uplifts, strict=True):
            lane[:] = air
            air += (ONE - air) * gain // ONE - air * uplift // METERS_TO_DRY_AIR
            if flat.grid.wraps_cols and not is_crosswise:
                air[:] = (np.roll(air, 1) + 4 * air + np.roll(air, -1)) // 6
            else:
                air[1:-1] = (air[:-2] + 4 * air[1:-1] + air[2:]) // 6
    return humidity
