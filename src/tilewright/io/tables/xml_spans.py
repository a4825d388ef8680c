"""Finds elements in the text of XML, so that a few can change and all else stays byte for byte."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilewright.io.markup import escaped

ANY_NAME = r"[\w.-]+"
QUOTED = r"""(?:"[^"]*"|'[^']*')"""


class Span(NamedTuple):
    """An element. `start` and `end` are its place in the text that it was found in."""

    name: str
    attributes: str = ""
    body: str = ""
    start: int = 0
    end: int = 0

    def _attribute(self, key: str) -> re.Match[str] | None:
        pairs = re.finditer(rf"\s+([^\s=]+)\s*=\s*({QUOTED})", self.attributes)
        return next((pair for pair in pairs if pair[1] == key), None)

    def get(self, key: str, default: str = "") -> str:
        found = self._attribute(key)
        return default if found is None else html.unescape(found[2][1:-1])

    def with_attribute(self, key: str, value: object) -> "Span":
        """None takes the attribute off."""
        found, text = self._attribute(key), self.attributes
        start, end = (len(text), len(text)) if found is None else found.span()
        pair = "" if value is None else f' {key}="{escaped(str(value))}"'
        return self._replace(attributes=text[:start] + pair + text[end:])

    def __str__(self) -> str:
        ending = f">{self.body}</{self.name}>" if self.body else "/>"
        return f"<{self.name}{self.attributes}{ending}"


def elements(text: str, local_name: str = ANY_NAME) -> Iterator[Span]:
    """The outermost elements of this name, under any prefix. The XML is known to be well-formed."""
    tag = rf"<(/?)((?:{ANY_NAME}:)?{local_name})((?:\s+[^\s=]+\s*=\s*{QUOTED})*+)\s*(/?)>"
    opened: list[re.Match[str]] = []
    for found in re.finditer(rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|{tag}", text, re.DOTALL):
        if found[2] is None:
            continue
        if not found[1]:
            opened.append(found)
        if found[1] or found[4]:
            first = opened.pop()
            if not opened:
                body = text[first.end() : found.start()]
                yield Span(first[2], first[3], body, first.start(), found.end())


def replaced(text: str, changes: Iterable[tuple[Span, object]]) -> str:
    """The spans are in order. An empty one marks a place to insert at."""
    pieces, done = [], 0
    for span, new in changes:
        pieces += [text[done : span.start], str(new)]
        done = span.end
    return "".join([*pieces, text[done:]])
