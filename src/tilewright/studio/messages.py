"""Messages from the page, read field by field so that a wrong one is named."""

import json
from collections.abc import Iterable
from typing import Any

from tilewright.errors import InputError, quote, real_number, require_choice, whole_number

Json = dict[str, Any]
Point = tuple[float, float]

LARGEST_MESSAGE = 2**16
# No map's picture is nearly this large, and no sum of such numbers overflows.
LARGEST_NUMBER = 1e9
LONGEST_TEXT = 2000
MOST_POINTS = 512


class Message:
    def __init__(self, text: str | None) -> None:
        if text is None or len(text) > LARGEST_MESSAGE:
            raise InputError(f"A message is JSON text of up to {LARGEST_MESSAGE:,} characters.")
        try:
            self.fields = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError(f"The message {quote(text)} is not JSON.") from None
        if not isinstance(self.fields, dict):
            raise InputError(f"The message {quote(text)} is not a JSON object.")

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def _get(self, key: str, kind: type = object) -> Any:
        if key not in self.fields or not isinstance(self.fields[key], kind):
            raise InputError(
                f"The message needs {key!r}{f' as a {kind.__name__}' * (kind is not object)}."
            )
        return self.fields[key]

    def text(self, key: str) -> str:
        text: str = self._get(key, str)
        if len(text) > LONGEST_TEXT:
            raise InputError(f"{key} has over {LONGEST_TEXT:,} characters. Shorten it.")
        return text

    def choice(self, key: str, choices: Iterable[str]) -> str:
        require_choice(key, self.text(key), choices)
        return self.text(key)

    def flag(self, key: str) -> bool:
        return self.has(key) and bool(self._get(key, bool))

    def whole(self, key: str, least: int, most: int) -> int:
        number = whole_number(key, self._get(key), least=least)
        if number > most:
            raise InputError(f"{key} cannot be {quote(number)}: give {least} to {most:,}.")
        return number

    def number(self, key: str) -> float:
        return _number(key, self._get(key))

    def numbers(self, key: str, count: int) -> list[float]:
        return _numbers(key, self._get(key), count)

    def point(self, key: str) -> Point:
        x, y = self.numbers(key, 2)
        return x, y

    def points(self, key: str) -> list[Point]:
        listed = self._get(key, list)
        if not 0 < len(listed) <= MOST_POINTS:
            raise InputError(f"{key} must hold 1 to {MOST_POINTS} points.")
        return [(x, y) for x, y in (_numbers(key, point, 2) for point in listed)]

    def cell(self, key: str) -> tuple[int, int]:
        row, col = (whole_number(key, part) for part in self._pair(key))
        return row, col

    def _pair(self, key: str) -> list[Any]:
        self.numbers(key, 2)
        return list(self.fields[key])

    def table(self, key: str) -> Json:
        """An object of plain values. It may be left out."""
        table: Json = self._get(key, dict) if self.has(key) else {}
        if any(isinstance(value, list | dict) for value in table.values()):
            raise InputError(f"{key} must hold only numbers, texts and flags.")
        return table


def _number(key: str, value: object) -> float:
    number = real_number(key, value)
    if not abs(number) <= LARGEST_NUMBER:
        raise InputError(f"{key} cannot be {quote(value)}: that is off any map.")
    return number


def _numbers(key: str, value: object, count: int) -> list[float]:
    if not isinstance(value, list) or len(value) != count:
        raise InputError(f"{key} must be a list of {count} numbers, not {quote(value)}.")
    return [_number(key, part) for part in value]
