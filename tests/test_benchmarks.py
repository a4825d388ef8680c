"""Each kind of benchmark row can fail."""

import pytest

from benchmarks.results import MISSED, Budget, Growth, Race, tables


@pytest.mark.parametrize(
    ("met", "missed"),
    [
        (Race("a", 1, "peer", 2, target=2), Race("a", 1.1, "peer", 2, target=2)),
        (Growth("a", "1, 2", 1, 2, limit=2), Growth("a", "1, 2", 1, 2.1, limit=2)),
        (Budget("a", 1, limit=1), Budget("a", 1.1, limit=1)),
    ],
)
def test_a_row_past_its_target_is_marked(met, missed):
    assert MISSED not in tables([met])
    assert MISSED in tables([missed])
