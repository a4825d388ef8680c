"""The errors that Tilewright raises, and the wording they share."""

import numbers
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, Self

NoRouteReason = Literal["unreachable", "start-blocked", "goal-blocked"]
NoPlanReason = Literal["impossible", "gave-up"]

LONGEST_QUOTE = 60
MAX_CHOICES_LISTED = 12
MAX_UNITS_NAMED = 6
MAX_NAMES_LISTED = 6


class Option(NamedTuple):
    """An option that a message mentions: its Python keyword, and any value that is suggested."""

    name: str
    value: object = None


class OptionName(Option):
    """An option that a sentence is about, as in "scale cannot be 0", and not one to be added."""


def as_keyword(option: Option) -> str:
    if isinstance(option, OptionName):
        return option.name
    return f"{option.name}={'' if option.value is None else repr(option.value)}"


class Message(str):
    """Text that mentions options. Each front end words those in its own way.

    As a string it has Python's keywords. An f-string keeps only that, so build a longer message
    by passing this one to `Message` or `InputError` as a part.

    >>> message = Message("Add ", Option("wall", "M"), ".")
    >>> print(message)
    Add wall='M'.
    >>> message.worded(lambda option: f"the {option.name} {option.value}")
    'Add the wall M.'
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        flat: list[str | Option] = []
        for part in parts:
            flat += part.parts if isinstance(part, Message) else [part]
        message = super().__new__(cls, _join(flat, as_keyword))
        message.parts = tuple(flat)
        return message

    @property
    def options(self) -> list[Option]:
        return [part for part in self.parts if isinstance(part, Option)]

    def worded(self, word: Callable[[Option], str]) -> str:
        return _join(self.parts, word)


def _join(parts: Iterable[str | Option], word: Callable[[Option], str]) -> str:
    return "".join(word(part) if isinstance(part, Option) else str(part) for part in parts)


def join_clauses(clauses: Iterable[str]) -> Message:
    """With semicolons, and without empty ones. Unlike `str.join`, this keeps their options."""
    parts = [part for clause in clauses if clause for part in ("; ", clause)]
    return Message(*parts[1:])


class TilewrightError(Exception):
    """The base of every error that Tilewright raises on purpose."""


class InputError(TilewrightError, ValueError):
    """A value or file cannot be used. The message names the value, the place and the fix."""

    def __init__(self, *parts: str | Option) -> None:
        super().__init__(Message(*parts))


def message_of(error: InputError) -> Message:
    return Message(*error.args)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place, such as a file or a line, before the message of any input error."""
    try:
        yield
    except InputError as error:
        error.args = (Message(f"{place}: ", *error.args),)
        raise


class NoRoute(TilewrightError):
    """No route exists. `reason` is "unreachable", "start-blocked" or "goal-blocked"."""

    def __init__(self, reason: NoRouteReason, message: str = "") -> None:
        super().__init__(reason, message)
        self.reason = reason
        self._message = message

    def __str__(self) -> str:
        return self._message or f"No route: {self.reason}."


class NoPlan(TilewrightError):
    """No plan was found. `reason` is "impossible", which is proven, or "gave-up".

    `units` are the numbers of those that are in each other's way, or did not arrive.
    """

    def __init__(self, reason: NoPlanReason, message: str, units: Iterable[int] = ()) -> None:
        self.reason = reason
        self.units = tuple(units)
        self._message = message
        super().__init__(reason, message, self.units)

    def __str__(self) -> str:
        return self._message


def quote(value: object) -> str:
    """Show a user's value on one short line, however large it is."""
    try:
        text = str(value) if isinstance(value, numbers.Number) else repr(value).replace("\n", " ")
    except ValueError:  # Python will not write out an integer of thousands of digits
        return "a huge number"
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."


def for_shell(word: str) -> str:
    """A word of a command that we suggest, in the quotes that the user's shell takes."""
    import shlex  # only error paths pay for the import

    quoted = shlex.quote(word)
    return f'"{word}"' if sys.platform == "win32" and quoted != word else quoted


def count_of(count: int, noun: str) -> str:
    """Say "1 step" or "1,200 steps"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listing(names: Iterable[str], most: int = MAX_NAMES_LISTED) -> str:
    """The distinct names between commas, cut short if there are many."""
    distinct = list(dict.fromkeys(names))
    text = ", ".join(distinct[:most])
    return f"{text}, ..." if len(distinct) > most else text


def units_in_words(units: Sequence[int]) -> str:
    """Say "unit 3", "units 3 and 7", or "units 1, 2, 3, 4, 5, 6 and 20 more"."""
    names = list(map(str, units[:MAX_UNITS_NAMED]))
    if len(units) > MAX_UNITS_NAMED:
        names.append(f"{len(units) - MAX_UNITS_NAMED:,} more")
    if len(names) == 1:
        return f"unit {names[0]}"
    return f"units {', '.join(names[:-1])} and {names[-1]}"


# For a name that may well be meant as it is, such as one for another map.
CLOSE_LIKENESS = 0.8


def nearest_name(name: object, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    """The choice that `name` looks like a misspelling of, if any.

    `likeness`, from 0 to 1, is how alike the two must be.
    """
    import difflib  # only error paths pay for the import

    text = name if isinstance(name, str) else quote(name)
    nearest = difflib.get_close_matches(text[:LONGEST_QUOTE].lower(), list(choices), 1, likeness)
    return nearest[0] if nearest else None


def unknown_name(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest one suggested."""
    known = list(choices)
    if not known:
        return InputError(f"Unknown {what} {quote(name)}: there are none.")
    nearest = nearest_name(name, known)
    advice = [f"Did you mean {nearest!r}?"] if nearest else []
    if not nearest or len(known) <= MAX_CHOICES_LISTED:
        shown = known[: 3 * MAX_CHOICES_LISTED]
        advice.append(f"Choose from {', '.join(shown)}{'.' if shown == known else ', ...'}")
    return InputError(f"Unknown {what} {quote(name)}. {' '.join(advice)}")


def bad_value(option: str, value: object, fix: str) -> InputError:
    """The error for an option that is out of range."""
    return InputError(OptionName(option), f" cannot be {quote(value)}: {fix}.")


def require_choice(what: str, name: object, choices: Iterable[str]) -> None:
    """Refuse a `name` that is not among `choices`."""
    if not isinstance(name, str) or name not in choices:
        raise unknown_name(what, name, choices)


def whole_number(what: str | Option, value: object, *, least: int | None = None) -> int:
    """Return `value` as a plain int. NumPy integers pass; floats and booleans do not."""
    if type(value) is int and (least is None or value >= least):  # much quicker than the rest
        return value
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(what, f" must be a whole number, not {quote(value)}.")
    if least is not None and int(value) < least:
        raise InputError(what, f" must be at least {least}, not {quote(value)}.")
    return int(value)


def real_number(what: str, value: object) -> float:
    """Return `value` as a plain float. The caller checks its range, NaN included."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputError(f"{what} must be a number, not {quote(value)}.")
    try:
        return float(value)
    except OverflowError:
        raise InputError(f"{what} is too large for a floating-point number.") from None
