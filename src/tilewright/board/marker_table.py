"""Where each marker lies, kept so that marking one cell costs the same however many are marked."""

from collections.abc import Iterable, Iterator, Mapping

from tilewright.grid import Cell

# Cells, each with a number that gives its place in the marker's order.
Ranks = Mapping[Cell, int]


def checksum_of(cells: Iterable[Cell]) -> int:
    return sum(map(hash, cells))


class MarkerTable(Mapping[str, tuple[Cell, ...]]):
    """The cells of each marker, in the order they were marked."""

    def __init__(self) -> None:
        self._ranks: dict[str, dict[Cell, int]] = {}
        self._checksums: dict[str, int] = {}
        self._ordered: dict[str, tuple[int, tuple[Cell, ...]]] = {}  # a cache, by revision
        self._revisions: dict[str, int] = {}
        self.next_rank = 0

    @property
    def names_ever_used(self) -> Mapping[str, int]:
        return self._revisions

    def ranks(self, name: str) -> Ranks:
        return self._ranks.get(name, {})

    def checksum(self, name: str) -> int:
        """Tells one set of cells from another without looking at them all."""
        return self._checksums.get(name, 0)

    def names_on(self, cell: Cell) -> tuple[str, ...]:
        return tuple(name for name, ranks in self._ranks.copy().items() if cell in ranks)

    def exchange(self, name: str, removed: Ranks, added: Ranks) -> None:
        ranks = self._ranks.setdefault(name, {})
        gone = [cell for cell in removed if ranks.pop(cell, None) is not None]
        come = [cell for cell in added if cell not in ranks]
        ranks.update(added)
        self._checksums[name] = self.checksum(name) + checksum_of(come) - checksum_of(gone)
        self._revisions[name] = self._revisions.get(name, 0) + 1
        self.next_rank = max(self.next_rank, max(added.values(), default=0) + 1)
        if not ranks:
            del self._ranks[name], self._checksums[name]
            self._ordered.pop(name, None)

    def __getitem__(self, name: str) -> tuple[Cell, ...]:
        ranks, revision = self._ranks[name], self._revisions.get(name, 0)
        cached, cells = self._ordered.get(name, (-1, ()))
        if cached != revision:
            ranks = ranks.copy()  # in one step, as another thread may be editing
            cells = tuple(sorted(ranks, key=ranks.__getitem__))
            self._ordered[name] = revision, cells
        return cells

    def __contains__(self, name: object) -> bool:
        return name in self._ranks

    def __iter__(self) -> Iterator[str]:
        return iter(self._ranks.copy())

    def __len__(self) -> int:
        return len(self._ranks)

    def __repr__(self) -> str:
        return repr(dict(self))
