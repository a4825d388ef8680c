"""Each kind of benchmark row can fail."""

import pytest

from benchmarks.results import MISSED, Budget, Growth, Race, tables


@pytest.mark.parametrize(
    ("met", "missed"),
    [
        (Race("a", 1, "peer", 2, target=2), Race("a", 1.1, "peer", 2, target=2)),
        (
            Race("a", 1, "peer", 2, target=2, prepared=Race("a", 0.5, "peer", 2, target=4)),
            Race("a", 1, "peer", 2, target=2, prepared=Race("a", 0.6, "peer", 2, target=4)),
        ),
        (Growth("a", "1, 2", 1, 2, limit=2), Growth("a", "1, 2", 1, 2.1, limit=2)),
        (Budget("a", 1, limit=1), Budget("a", 1.1, limit=1)),
    ],
)
def test_a_row_past_its_target_is_marked(met, missed):
    assert (met.is_missed, missed.is_missed) == (False, True)
    assert MISSED not in tables([met])
    assert MISSED in tables([missed])
