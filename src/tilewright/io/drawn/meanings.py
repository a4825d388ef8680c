"""Settles what each entry of a map means: by its text, then its fill, then the evidence."""

from tilewright.errors import InputError, count_of
from tilewright.io.drawn.doubts import raise_doubts
from tilewright.io.drawn.fills import settle_fills
from tilewright.io.drawn.ledger import Ledger, Value
from tilewright.io.drawn.questions import questions
from tilewright.io.drawn.sheet import FONT
from tilewright.io.drawn.symbols import FLOOR
from tilewright.io.drawn.values import settle_values

# Small letters that are markers if there is just one of them.
LONE_MARKERS = ("u", "s", "g", "b")


def settle(ledger: Ledger) -> None:
    """Give every entry a meaning, or ask about those that are left."""
    _refuse_pending(ledger)
    for value, indices in ledger.by_value.items():
        _read_text(ledger, value, indices)
    settle_fills(ledger)
    settle_values(ledger)
    raise_doubts(ledger)
    if ledger.waiting_values or ledger.waiting_fills:
        raise questions(ledger)
    ledger.meanings.setdefault(0, ledger.legend.get("") or FLOOR)


def _refuse_pending(ledger: Ledger) -> None:
    pending = [index for index in ledger.counts if ledger.sheet.entries[index].is_pending]
    if pending:
        raise InputError(
            f"The formula in {ledger.sheet.first_address(pending)} has no cached value "
            f"({count_of(ledger.size(pending), 'cell')} in all). Open the file in Excel or "
            "LibreOffice, let it recalculate, and save it again."
        )


def _read_text(ledger: Ledger, value: Value, indices: list[int]) -> None:
    """Terrain and markers are what they say. Other cells with a fill wait on that."""
    legend, text = ledger.legend, ledger.text(indices[0])
    meaning = legend.read(text)
    if meaning is None and text in LONE_MARKERS and ledger.size(indices) == 1:
        meaning = legend.read(text.upper())
    is_ground = not text or meaning is None or not (meaning.terrains or meaning.markers)
    # A color that always goes with one number only repeats what the number says.
    is_echo = len({ledger.fill(index) for index in indices}) == 1 and (
        meaning is None or isinstance(value, float)
    )
    for index in indices:
        fill = ledger.fill(index)
        is_telling = is_ground and (not is_echo or legend.of_fill(fill))
        if fill.startswith(FONT) or (fill and is_telling):
            ledger.waiting_fills.setdefault(fill, []).append(index)
        elif meaning is None:
            ledger.wait_on_value(index)
        elif ledger.sheet.entries[index].is_spread:  # a marker stands on one cell of its block
            ledger.decide([index], meaning._replace(markers=()), "merged" * bool(meaning.markers))
        else:
            ledger.decide([index], meaning)
