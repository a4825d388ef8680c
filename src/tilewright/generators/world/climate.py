"""Rain and warmth. The wind fills over water and empties over mountains, leaving a dry lee."""

from typing import NamedTuple

import numpy as np

from tilewright.generators.world.chart import STEP, WHOLE, Chart, Numbers, ranks
from tilewright.generators.world.land import Land
from tilewright.generators.world.relief import Relief
from tilewright.rng import Rng

# The air's humidity, out of `WHOLE`, and how it changes with each hex that it crosses.
GAIN_OVER_WATER = 110
GAIN_OVER_LAND = 14
METERS_THAT_WRING_DRY = 4200

WEATHER_LENGTH = 8 * STEP
# Whole worlds are up to this much wetter or drier, in points of moisture, and warmer or colder.
WETTER_BY = 5
WARMER_BY = 3
# Degrees Celsius at sea level.
NORTH, SOUTH = 5, 20
METERS_PER_DEGREE = 170


class Climate(NamedTuple):
    moisture: Numbers
    temperature: Numbers


def blow_weather(chart: Chart, land: Land, relief: Relief, wind: str, rng: Rng) -> Climate:
    humidity = chart.smoothed(_humidity(chart, land, relief, wind), 2)
    rain = humidity + chart.noise(rng, WEATHER_LENGTH, 3) // 8
    moisture = ranks(rain, land.is_dry) * 100 // WHOLE + rng.between(-WETTER_BY, WETTER_BY)
    thousandths = (
        (NORTH + rng.between(-WARMER_BY, WARMER_BY)) * WHOLE
        + chart.ys * (SOUTH - NORTH) * WHOLE // chart.height
        - relief.ground * WHOLE // METERS_PER_DEGREE
        + chart.noise(rng, WEATHER_LENGTH)
    )
    return Climate(np.where(land.is_water, 100, np.clip(moisture, 0, 100)), thousandths // WHOLE)


def _humidity(chart: Chart, land: Land, relief: Relief, wind: str) -> Numbers:
    def along_wind(values: Numbers) -> Numbers:
        """A view whose first axis runs downwind."""
        plane = chart.plane(values).T if wind in ("west", "east") else chart.plane(values)
        return plane if wind in ("west", "north") else plane[::-1]

    humidity = np.zeros(chart.count, np.int64)
    gains = along_wind(np.where(land.is_water, GAIN_OVER_WATER, GAIN_OVER_LAND))
    air = np.full(gains.shape[1], WHOLE, np.int64)
    for lane, gain, uplift in zip(
        along_wind(humidity), gains, along_wind(relief.uplift), strict=True
    ):
        lane[:] = air
        air += (WHOLE - air) * gain // WHOLE - air * uplift // METERS_THAT_WRING_DRY
        air[1:-1] = (air[:-2] + 4 * air[1:-1] + air[2:]) // 6
    return humidity
