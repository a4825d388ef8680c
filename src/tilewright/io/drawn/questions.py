"""The error that lists what could not be settled, with the flags that settle it."""

from tilewright.errors import InputError, count_of, for_shell, quote
from tilewright.io.ambiguity import AmbiguousMap, Choice
from tilewright.io.drawn.census import SHORTEST_NOTE
from tilewright.io.drawn.ledger import Ledger
from tilewright.io.drawn.legend import BLANK_NAME
from tilewright.io.drawn.sheet import CONDITIONAL, FONT, MERGED
from tilewright.io.drawn.symbols import FLOOR, WALL, read_number

DOUBTS_LISTED = 8
LONGEST_SYMBOL = 60
LOOKS_IN_WORDS = {CONDITIONAL: "conditional formatting", MERGED: "empty merged blocks"}


def questions(ledger: Ledger) -> InputError:
    rows, cols = ledger.sheet.cells.shape
    lengths = {len(ledger.text(index)) for index in ledger.counts}
    if cols == 1 and rows > 2 and len(lengths) == 1 and min(lengths) >= SHORTEST_NOTE:
        return InputError(
            "Each row of the map seems to be typed into one cell. Give each symbol a cell of its "
            "own, or save the rows as a .txt file."
        )
    symbols = {ledger.text(indices[0]): indices for indices in ledger.waiting_values.values()}
    doubts = symbols | ledger.waiting_fills
    names = sorted(doubts, key=lambda name: -ledger.size(doubts[name]))
    listed = names[:DOUBTS_LISTED]

    def in_words(name: str) -> str:
        shown = quote(name) if name in symbols else _look_in_words(name)
        cells = count_of(ledger.size(doubts[name]), "cell")
        return f"{shown} ({cells}, first at {ledger.sheet.first_address(doubts[name])})"

    more = f" and {len(names) - len(listed):,} more" * (len(names) > len(listed))
    has_words = any(len(name) >= SHORTEST_NOTE for name in symbols)
    advice, choices = _advice(ledger, [name[:LONGEST_SYMBOL] for name in listed])
    return AmbiguousMap(
        f"Cannot tell the meaning of {', '.join(map(in_words, listed))}{more}. "
        f"{advice}{' Leave notes out with --range.' * has_words}",
        choices,
    )


def _look_in_words(name: str) -> str:
    if name.startswith(FONT):
        return f"the font color {name.removeprefix(FONT)}"
    return LOOKS_IN_WORDS.get(name, f"the fill {name}")


def _advice(ledger: Ledger, names: list[str]) -> tuple[str, list[Choice]]:
    if ledger.waiting_values.keys() == {0, 1} and len(names) == 2 and not ledger.has(FLOOR):
        advice = "Either could be wall or floor. Add --wall 1 if 1 is wall, or else --wall 0."
        return advice, [Choice("wall", "1"), Choice("wall", "0")]
    otherwise = ",".join(f"{name}={_if_no_wall(ledger, name)}" for name in names)
    as_wall = f"--wall{'=' if names[0].startswith('-') else ' '}{for_shell(names[0])}"
    advice = f"Add {as_wall} if that is wall, or else --legend {for_shell(otherwise)}"
    choices = [Choice("wall", names[0]), Choice("legend", otherwise)]
    if len(names) == 1 and ledger.waiting_fills and not ledger.has(WALL):
        advice += f", with --wall {BLANK_NAME} if the cells without it are wall."
        return advice, [*choices, Choice("wall", BLANK_NAME)]
    return f"{advice} (a legend also takes =wall, =start, =goal, =forest).", choices


def _if_no_wall(ledger: Ledger, name: str) -> str:
    """A number is then a cost, and a lone symbol the goal if there is none."""
    known = ledger.legend.read(name)
    if (read_number(name) or 0) > 1 or (known is not None and known != WALL):
        return name
    is_lone = ledger.size(ledger.waiting_values.get(name, [])) == len(ledger.waiting_values) == 1
    ends = ledger.ends()
    return "goal" if is_lone and ends.starts.any() and not ends.goals.any() else "floor"
