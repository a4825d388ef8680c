"""The three kinds of row, each with a target that it can miss, and their tables."""

from collections.abc import Iterable
from typing import NamedTuple

SECONDS = "seconds"
MISSED = "**missed**"


class WrongAnswer(Exception):
    """Tilewright's answer was wrong, so its time means nothing."""


def amount(value: float, unit: str = SECONDS) -> str:
    if unit != SECONDS:
        return f"{value:,.0f} {unit}"
    for factor, name in ((1e9, "ns"), (1e6, "µs"), (1e3, "ms")):
        if value * factor < 999.5:
            return f"{value * factor:.3g} {name}"
    return f"{value:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 99.5 else f"{ratio:.3g}×"


def verdict(figure: str, target: str, is_missed: bool) -> str:
    return f"{figure} ({target}) {MISSED}" if is_missed else f"{figure} ({target})"


class Race(NamedTuple):
    """Our seconds against another library's. `target` is the least ratio that we accept."""

    work: str
    ours: float
    peer: str
    theirs: float
    target: float
    our_set_up: float | None = None
    their_set_up: float | None = None
    prepared: "Race | None" = None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def is_missed(self) -> bool:
        return self.ratio < self.target or bool(self.prepared and self.prepared.is_missed)

    def verdict(self) -> str:
        return verdict(times(self.ratio), times(self.target), self.ratio < self.target)

    def cells(self) -> tuple[str, ...]:
        prepared = self.prepared
        set_ups = (self.our_set_up, prepared and prepared.our_set_up, self.their_set_up)
        shown = ", ".join(amount(seconds) if seconds else "–" for seconds in set_ups)
        return (
            *(self.work, amount(self.ours), self.peer, amount(self.theirs), self.verdict()),
            prepared.verdict() if prepared else "",
            shown if self.our_set_up else "",
        )


class Growth(NamedTuple):
    """Our own cost `before` and `after` a `change`. `limit` is the most that it may grow by."""

    work: str
    change: str
    before: float
    after: float
    limit: float
    unit: str = SECONDS

    @property
    def is_missed(self) -> bool:
        return self.after > self.before * self.limit

    def cells(self) -> tuple[str, ...]:
        amounts = amount(self.before, self.unit), amount(self.after, self.unit)
        factor = verdict(times(self.after / self.before), times(self.limit), self.is_missed)
        return self.work, self.change, *amounts, factor


class Budget(NamedTuple):
    """Our own cost, where there is no peer to race. It depends on the machine."""

    work: str
    ours: float
    limit: float
    unit: str = SECONDS

    @property
    def is_missed(self) -> bool:
        return self.ours > self.limit

    def cells(self) -> tuple[str, ...]:
        ours, limit = amount(self.ours, self.unit), amount(self.limit, self.unit)
        return self.work, verdict(ours, limit, self.is_missed)


Result = Race | Growth | Budget

TABLES = {
    Race: (
        "Races",
        "Work | Ours | Against | Theirs | Ratio | Prepared | Set-up: ours, prepared, theirs",
    ),
    Growth: ("Growth", "Work | From, to | Before | After | Factor (at most)"),
    Budget: ("Budgets", "Work | Ours (at most)"),
}


def line_of(result: Result) -> str:
    return f"| {' | '.join(result.cells())} |"


def tables(results: Iterable[Result]) -> str:
    """As Markdown. A kind with no rows is left out."""
    lines: dict[type, list[str]] = {kind: [] for kind in TABLES}
    for result in results:
        lines[type(result)].append(line_of(result))
    return "\n\n".join(
        "\n".join(
            [
                f"### {title}\n",
                f"| {heading} |",
                "|---" * (heading.count("|") + 1) + "|",
                *lines[kind],
            ]
        )
        for kind, (title, heading) in TABLES.items()
        if lines[kind]
    )
