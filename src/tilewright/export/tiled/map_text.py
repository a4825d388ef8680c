"""Changes a Tiled map's text in place, so that all the rest of it stays byte for byte.

The text has been parsed once already, and is known to be whole. Layers, tilesets and objects are
listed in the order that a `Document` has them, and new ones are given in the shape of Tiled's JSON.
"""

import html
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tilewright import files
from tilewright.errors import InputError
from tilewright.io.json_files import Json
from tilewright.io.markup import escaped
from tilewright.io.tiled import syntax
from tilewright.io.tiled.document import is_xml
from tilewright.io.tiled.syntax import LAYER_TYPES

XML_TOKEN = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[.*?\]\]>|<![^>]*>"""
    r"""|<(/?)([^\s/>]+)(?:[^>"']+|"[^"]*"|'[^']*')*+>""",
    re.DOTALL,
)
XML_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
JSON_GAP = re.compile(r"[\s,:]*")

Value = float | str


@dataclass(eq=False)
class Node:
    """An element, or a JSON value. Its text is `lead`, `head`, its children and `tail`.

    `name` is the element's tag, or the value's key, which is spelled out in `lead`.
    """

    name: str
    lead: str
    head: str
    tail: str = ""
    children: list["Node"] = field(default_factory=list)
    parent: "Node | None" = None

    def named(self, *names: str) -> list["Node"]:
        return [child for child in self.children if child.name in names]

    def adopt(self, child: "Node", index: int | None = None) -> "Node":
        child.parent = self
        self.children.insert(len(self.children) if index is None else index, child)
        return child

    def text(self, separator: str) -> str:
        inner = separator.join(child.text(separator) for child in self.children)
        return f"{self.lead}{self.head}{inner}{self.tail}"


class MapText(ABC):
    root: Node
    _separator: str

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"

    @staticmethod
    def of(content: bytes) -> "MapText":
        if b"\0" in content[: files.BYTES_SNIFFED]:
            raise InputError("The map is in UTF-16. Save it again in Tiled, and then change it.")
        # Bytes that are not UTF-8 pass through as they are.
        text = content.decode(errors="surrogateescape")
        return XmlText(text) if is_xml(content) else JsonText(text)

    def __bytes__(self) -> bytes:
        return self.root.text(self._separator).encode(errors="surrogateescape")

    @staticmethod
    def remove(node: Node) -> None:
        assert node.parent is not None
        node.parent.children.remove(node)

    @abstractmethod
    def layers(self) -> list[Node]:
        """From the bottom up, with those in groups, and without the groups themselves."""

    @abstractmethod
    def parts(self, node: Node, kind: str) -> list[Node]:
        """A map's "tileset"s, or a layer's "object"s or "chunk"s."""

    @abstractmethod
    def add(self, node: Node, kind: str, item: Json) -> Node:
        """After the other parts of its kind, which may also be "layer"."""

    @abstractmethod
    def get(self, node: Node, key: str) -> object: ...

    @abstractmethod
    def set(self, node: Node, key: str, value: Value) -> None: ...

    @abstractmethod
    def set_data(self, node: Node, data: str | list[int]) -> None:
        """Replace the cells of a layer or a chunk, already encoded as that layer's are."""

    @abstractmethod
    def set_property(self, node: Node, item: Json) -> None:
        """Replace the property of the item's name. An item with no value only removes it."""

    @staticmethod
    def move_after(node: Node, other: Node) -> None:
        assert other.parent is not None
        MapText.remove(node)
        other.parent.adopt(node, other.parent.children.index(other) + 1)


class XmlText(MapText):
    _separator = ""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.root = _xml_tree(text)

    def layers(self) -> list[Node]:
        def leaves(parent: Node) -> Iterator[Node]:
            for layer in parent.named(*LAYER_TYPES):
                yield from leaves(layer) if layer.name == "group" else [layer]

        return list(leaves(self.root))

    def parts(self, node: Node, kind: str) -> list[Node]:
        return self._holder(node, kind).named(kind)

    @staticmethod
    def _holder(node: Node, kind: str) -> Node:
        return next(iter(node.named("data")), node) if kind in ("chunk", "data") else node

    def add(self, node: Node, kind: str, item: Json) -> Node:
        holder, index = self._holder(node, kind), None
        if kind == "tileset":  # they come before the layers that use them
            index = next((i for i, n in enumerate(node.children) if n.name in LAYER_TYPES), None)
        return self._insert(holder, syntax.lines_of(kind, item), index)

    def _insert(self, parent: Node, lines: Iterable[str], index: int | None) -> Node:
        indent = self._newline + (parent.lead.rpartition("\n")[2] if parent.parent else "")
        indent = indent if indent.isspace() else self._newline
        if not parent.tail:
            parent.head, parent.tail = parent.head[:-2] + ">", f"{indent}</{parent.name}>"
        markup = "".join(f"{indent} {line}" for line in lines)
        return parent.adopt(_xml_tree(_in_ascii(markup)), index)

    def get(self, node: Node, key: str) -> object:
        found = self._attribute(node, key)
        return found and html.unescape(found[2][1:-1])

    @staticmethod
    def _attribute(node: Node, key: str) -> re.Match[str] | None:
        return next((found for found in XML_ATTRIBUTE.finditer(node.head) if found[1] == key), None)

    def set(self, node: Node, key: str, value: Value) -> None:
        spelled, found = f'"{_in_ascii(escaped(str(value)))}"', self._attribute(node, key)
        end = len(node.head) - (1 if node.tail else 2)
        start, end = found.span(2) if found else (end, end)
        node.head = (
            node.head[:start] + (spelled if found else f" {key}={spelled}") + node.head[end:]
        )

    def set_data(self, node: Node, data: str | list[int]) -> None:
        holder = self._holder(node, "data")
        if not isinstance(data, str):
            data = "".join(f'\n<tile gid="{gid}"/>' for gid in data)
        if not holder.tail:
            holder.head = holder.head[:-2] + ">"
        holder.children = []
        holder.tail = f"{data}</{holder.name}>".replace("\n", self._newline)

    def set_property(self, node: Node, item: Json) -> None:
        for holder in node.named("properties"):
            for old in [n for n in holder.children if self.get(n, "name") == item["name"]]:
                self.remove(old)
                if not holder.children:
                    self.remove(holder)
        if "value" in item:
            holders = node.named("properties") or [self._insert(node, ["<properties/>"], 0)]
            self._insert(holders[0], syntax.lines_of("property", item), None)


def _in_ascii(markup: str) -> str:
    """So that it suits whatever encoding the file declares."""
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _xml_tree(text: str) -> Node:
    open_nodes, done = [Node("", "", "")], 0
    for token in XML_TOKEN.finditer(text):
        if token[2] is None:  # a comment or a declaration, which stays in the text around it
            continue
        if token[1]:
            open_nodes.pop().tail = text[done : token.end()]
        else:
            node = open_nodes[-1].adopt(Node(token[2], text[done : token.start()], token[0]))
            if not token[0].endswith("/>"):
                open_nodes.append(node)
        done = token.end()
    (root,) = open_nodes[0].children
    root.parent = None
    if root.tail:
        root.tail += text[done:]
    return root


class JsonText(MapText):
    _separator = ","

    def __init__(self, text: str) -> None:
        super().__init__(text)
        start, end = text.index("{"), text.rindex("}") + 1
        self.root = _opened(Node("", text[:start], text[start:end]))
        self.root.tail += text[end:]

    def layers(self) -> list[Node]:
        def leaves(parent: Node) -> Iterator[Node]:
            for layer in self.parts(parent, "layer"):
                yield from leaves(layer) if self.get(layer, "type") == "group" else [layer]

        return list(leaves(self.root))

    def parts(self, node: Node, kind: str) -> list[Node]:
        member = self._member(node, f"{kind}s")
        return [] if member is None else list(_opened(member).children)

    @staticmethod
    def _member(node: Node, key: str) -> Node | None:
        return next(reversed(_opened(node).named(key)), None)

    def _set(self, node: Node, key: str, value: object) -> Node:
        member = self._member(node, key) or node.adopt(Node(key, f' "{key}":', ""))
        member.head, member.children, member.tail = json.dumps(value), [], ""
        return member

    def _append(self, node: Node, key: str, item: Json) -> Node:
        listed = _opened(self._member(node, key) or self._set(node, key, []))
        return listed.adopt(Node("", f"{self._newline}        ", json.dumps(item)))

    def add(self, node: Node, kind: str, item: Json) -> Node:
        return self._append(node, f"{kind}s", item)

    def get(self, node: Node, key: str) -> object:
        member = self._member(node, key)
        return member and json.loads(member.text(",").removeprefix(member.lead))

    def set(self, node: Node, key: str, value: Value) -> None:
        self._set(node, key, value)

    def set_data(self, node: Node, data: str | list[int]) -> None:
        self._set(node, "data", data)

    def set_property(self, node: Node, item: Json) -> None:
        listed = self.get(node, "properties") or []
        if isinstance(listed, dict):  # as old files have them
            kept: object = {key: value for key, value in listed.items() if key != item["name"]} | (
                {item["name"]: item["value"]} if "value" in item else {}
            )
        else:
            assert isinstance(listed, list)
            kept = [old for old in listed if old["name"] != item["name"]]
            kept += [item] if "value" in item else []
        if kept != listed:
            self._set(node, "properties", kept)


def _opened(node: Node) -> Node:
    """Split an object or an array into its members. Those that nobody asks for stay as text."""
    if node.tail or node.head[:1] not in ("{", "["):
        return node
    text, decoder, done = node.head, json.JSONDecoder(), 1

    def skipped(place: int) -> int:
        gap = JSON_GAP.match(text, place)
        assert gap is not None
        return gap.end()

    while (start := skipped(done)) < len(text) - 1:
        key = ""
        if text[0] == "{":
            key, end = decoder.raw_decode(text, start)
            start = skipped(end)
        end = decoder.raw_decode(text, start)[1]
        lead = text[done:start].replace(",", "", 1) if node.children else text[done:start]
        node.adopt(Node(key, lead, text[start:end]))
        done = end
    node.head, node.tail = text[0], text[done:]
    return node
