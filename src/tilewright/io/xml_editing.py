"""Edits XML as text, so that a few elements can change and all else stays byte for byte.

A parser's tree would lose the file's quotes, prefixes, comments and indentation. Here
`find_elements` locates elements, an `XmlElement` gives changed copies of itself, and `splice` puts
those back. Nothing is validated: the text must have been parsed once already.

    (layer,) = find_elements(text, "layer")
    text = splice(text, [(layer, layer.with_attribute("name", "Ground"))])
"""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilewright.io.markup import escape_xml

ANY_NAME = r"[^\s<>/:!?]+"
QUOTED = r"""(?:"[^"]*"|'[^']*')"""
ATTRIBUTE = re.compile(rf"\s+([^\s=]+)\s*=\s*({QUOTED})")
# Comments, character data and declarations may hold text that looks like a tag.
NOT_MARKUP = r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"


class XmlElement(NamedTuple):
    """An element as it is spelled. `start` and `end` are its place in the text that was searched.

    `str` of it gives its XML.
    """

    name: str
    attributes: str = ""
    body: str = ""
    start: int = 0
    end: int = 0

    def _find_attribute(self, key: str) -> re.Match[str] | None:
        return next((pair for pair in ATTRIBUTE.finditer(self.attributes) if pair[1] == key), None)

    def get(self, key: str, default: str = "") -> str:
        found = self._find_attribute(key)
        return default if found is None else html.unescape(found[2][1:-1])

    def with_attribute(self, key: str, value: object) -> "XmlElement":
        """A copy with the attribute set, or without it if `value` is None."""
        found, text = self._find_attribute(key), self.attributes
        start, end = (len(text), len(text)) if found is None else found.span()
        pair = "" if value is None else f' {key}="{escape_xml(str(value))}"'
        return self._replace(attributes=text[:start] + pair + text[end:])

    def with_body(self, body: str) -> "XmlElement":
        return self._replace(body=body)

    @property
    def prefix(self) -> str:
        """With its colon, if it has one."""
        return self.name[: self.name.find(":") + 1]

    def children(self, *local_names: str) -> list["XmlElement"]:
        """Those that have one of these names, under any prefix."""
        elements = find_elements(self.body)
        return [each for each in elements if each.name.removeprefix(each.prefix) in local_names]

    def with_child(self, child: "XmlElement", before: Iterable[str] = ()) -> "XmlElement":
        """A copy with one more child, which goes ahead of any that `before` names, or else last."""
        place = min((later.start for later in self.children(*before)), default=len(self.body))
        return self.with_changes([(insertion_point(place), child)])

    def with_changes(self, changes: Iterable[tuple["XmlElement", object]]) -> "XmlElement":
        """A copy with each of these children replaced, as by `splice`."""
        return self.with_body(splice(self.body, changes))

    def __str__(self) -> str:
        ending = f">{self.body}</{self.name}>" if self.body else "/>"
        return f"<{self.name}{self.attributes}{ending}"


def find_elements(text: str, local_name: str = ANY_NAME) -> Iterator[XmlElement]:
    """The outermost elements whose name, under any prefix, matches a regular expression."""
    tag = rf"<(/?)((?:{ANY_NAME}:)?(?:{local_name}))((?:\s+[^\s=]+\s*=\s*{QUOTED})*+)\s*(/?)>"
    open_tags: list[re.Match[str]] = []
    for found in re.finditer(f"{NOT_MARKUP}|{tag}", text, re.DOTALL):
        is_end_tag, name, _, is_empty = found.groups()
        if name is None:
            continue
        if not is_end_tag:
            open_tags.append(found)
        if (is_end_tag or is_empty) and open_tags:
            first = open_tags.pop()
            if not open_tags:
                body = text[first.end() : found.start()]
                yield XmlElement(first[2], first[3], body, first.start(), found.end())


def parse_element(text: str, root: XmlElement | None = None) -> XmlElement:
    """The first element in a text. It is put into the namespace of the `root` that it is for."""
    element = next(find_elements(text))
    if root is None or not root.prefix:
        return element
    return element.with_attribute("xmlns", namespace_of(root))


def namespace_of(root: XmlElement) -> str:
    return root.get(f"xmlns:{root.prefix}".removesuffix(":"))


def insertion_point(place: int) -> XmlElement:
    """An element of no length, which `splice` can replace to insert there."""
    return XmlElement("", start=place, end=place)


def splice(text: str, changes: Iterable[tuple[XmlElement, object]]) -> str:
    """Replace each element that was found in `text` with the `str` of what is paired with it."""
    pieces, done = [], 0
    for old, new in sorted(changes, key=lambda change: (change[0].start, change[0].end)):
        pieces += [text[done : old.start], str(new)]
        done = old.end
    return "".join([*pieces, text[done:]])
