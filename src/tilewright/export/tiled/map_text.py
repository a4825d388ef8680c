"""Changes a Tiled map's text in place, so that all the rest of it stays byte for byte.

The text has been parsed once already, and is known to be valid. Layers, tilesets and objects are
listed in the order that a `TiledMap` has them, and new ones are given in the shape of Tiled's JSON.

Both syntaxes become a tree of `Node`s. `io.xml_editing` has no tree, and so cannot move an element
that was edited or added earlier.
"""

import html
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright import files
from tilewright.errors import InputError
from tilewright.export.text_tree import Node, expand_json, json_tree
from tilewright.io.markup import escape_xml
from tilewright.io.parsing import Json
from tilewright.io.tiled import tmx
from tilewright.io.tiled.tmx import LAYER_TYPES
from tilewright.io.xml_editing import ATTRIBUTE, NOT_MARKUP

XML_TOKEN = re.compile(
    NOT_MARKUP + r"""|<![^>]*>|<(/?)([^\s/>]+)(?:[^>"']+|"[^"]*"|'[^']*')*+>""",
    re.DOTALL,
)


class MapText(ABC):
    """The edits that both syntaxes support."""

    root: Node
    _separator: str

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def __bytes__(self) -> bytes:
        return self.root.text(self._separator).encode(errors="surrogateescape")

    @abstractmethod
    def layers(self, group: Node | None = None) -> Iterator[Node]:
        """From the bottom up, with those in groups, and without the groups themselves."""

    @abstractmethod
    def parts(self, node: Node, kind: str) -> list[Node]:
        """A map's "tileset"s, or a layer's "object"s or "chunk"s."""

    @abstractmethod
    def add(self, node: Node, kind: str, item: Json) -> Node:
        """After the other parts of its kind, which may also be "layer"."""

    @abstractmethod
    def set(self, node: Node, key: str, value: float | str) -> None: ...

    @abstractmethod
    def set_data(self, node: Node, data: str | list[int]) -> None:
        """Replace the cells of a layer or a chunk, already encoded as that layer's are."""

    @abstractmethod
    def set_property(self, node: Node, name: str, item: Json | None) -> None:
        """Replace the property of this name, or with None only remove it."""


def open_text(content: bytes) -> MapText:
    if b"\0" in content[: files.BYTES_SNIFFED]:
        raise InputError("The map is in UTF-16. Save it again in Tiled, and then change it.")
    # Bytes that are not UTF-8 pass through as they are.
    text = content.decode(errors="surrogateescape")
    return XmlText(text) if tmx.is_xml(content) else JsonText(text)


class XmlText(MapText):
    _separator = ""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.root = _parse_xml(text)

    def layers(self, group: Node | None = None) -> Iterator[Node]:
        for layer in (group or self.root).named(*LAYER_TYPES):
            yield from self.layers(layer) if layer.name == "group" else [layer]

    def parts(self, node: Node, kind: str) -> list[Node]:
        return self._container(node, kind).named(kind)

    @staticmethod
    def _container(node: Node, kind: str) -> Node:
        return next(iter(node.named("data")), node) if kind in ("chunk", "data") else node

    def add(self, node: Node, kind: str, item: Json) -> Node:
        holder, index = self._container(node, kind), None
        if kind == "tileset":  # they come before the layers that use them
            index = next((i for i, n in enumerate(node.children) if n.name in LAYER_TYPES), None)
        return self._insert(holder, tmx.element_lines(kind, item), index)

    def _insert(self, parent: Node, lines: Iterable[str], index: int | None) -> Node:
        indent = self._newline + (parent.lead.rpartition("\n")[2] if parent.parent else "")
        indent = indent if indent.isspace() else self._newline
        if not parent.tail:
            parent.head, parent.tail = parent.head[:-2] + ">", f"{indent}</{parent.name}>"
        markup = "".join(f"{indent} {line}" for line in lines)
        return parent.add_child(_parse_xml(_to_ascii(markup)), index)

    @staticmethod
    def _attribute(node: Node, key: str) -> re.Match[str] | None:
        return next((found for found in ATTRIBUTE.finditer(node.head) if found[1] == key), None)

    def set(self, node: Node, key: str, value: float | str) -> None:
        quoted = f'"{_to_ascii(escape_xml(str(value)))}"'
        if found := self._attribute(node, key):
            node.head = node.head[: found.start(2)] + quoted + node.head[found.end(2) :]
        else:
            ending = ">" if node.tail else "/>"
            node.head = f"{node.head.removesuffix(ending)} {key}={quoted}{ending}"

    def set_data(self, node: Node, data: str | list[int]) -> None:
        holder = self._container(node, "data")
        if not isinstance(data, str):
            data = "".join(f'\n<tile gid="{gid}"/>' for gid in data)
        if not holder.tail:
            holder.head = holder.head[:-2] + ">"
        holder.children = []
        holder.tail = f"{data}</{holder.name}>".replace("\n", self._newline)

    def set_property(self, node: Node, name: str, item: Json | None) -> None:
        for holder in node.named("properties"):
            for old in list(holder.children):
                found = self._attribute(old, "name")
                if found and html.unescape(found[2][1:-1]) == name:
                    old.remove()
                    if not holder.children:
                        holder.remove()
        if item is not None:
            holders = node.named("properties") or [self._insert(node, ["<properties/>"], 0)]
            self._insert(holders[0], tmx.element_lines("property", item), None)


def _to_ascii(markup: str) -> str:
    """So that it suits whatever encoding the file declares."""
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _parse_xml(text: str) -> Node:
    open_nodes, done = [Node("", "", "")], 0
    for token in XML_TOKEN.finditer(text):
        if token[2] is None:  # a comment or a declaration, which stays in the text around it
            continue
        if token[1]:
            open_nodes.pop().tail = text[done : token.end()]
        else:
            node = open_nodes[-1].add_child(Node(token[2], text[done : token.start()], token[0]))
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
        self.root = json_tree(text)

    def layers(self, group: Node | None = None) -> Iterator[Node]:
        for layer in self.parts(group or self.root, "layer"):
            yield from self.layers(layer) if self._get(layer, "type") == "group" else [layer]

    def parts(self, node: Node, kind: str) -> list[Node]:
        member = self._member(node, f"{kind}s")
        return [] if member is None else list(expand_json(member).children)

    @staticmethod
    def _member(node: Node, key: str) -> Node | None:
        return next(reversed(expand_json(node).named(key)), None)

    def _ensure_member(self, node: Node, key: str) -> Node:
        return self._member(node, key) or node.add_child(Node(key, f' "{key}":', "null"))

    def add(self, node: Node, kind: str, item: Json) -> Node:
        listed = self._ensure_member(node, f"{kind}s")
        if listed.head == "null":
            listed.head = "[]"
        return expand_json(listed).add_child(Node("", f"{self._newline}        ", json.dumps(item)))

    def _get(self, node: Node, key: str) -> Any:
        member = self._member(node, key)
        return member and json.loads(member.text(",").removeprefix(member.lead))

    def set(self, node: Node, key: str, value: object) -> None:
        member = self._ensure_member(node, key)
        member.head, member.children, member.tail = json.dumps(value), [], ""

    def set_data(self, node: Node, data: str | list[int]) -> None:
        self.set(node, "data", data)

    def set_property(self, node: Node, name: str, item: Json | None) -> None:
        old = self._get(node, "properties") or []
        new: Json | list[Json]
        if isinstance(old, dict):  # as files before Tiled 1.2 have them
            new = {key: value for key, value in old.items() if key != name}
            if item is not None:
                new[name] = item["value"]
        else:
            new = [each for each in old if each.get("name") != name]
            if item is not None:
                new.append(item)
        if new != old:
            self.set(node, "properties", new)
