"""A document's text as a tree, in which parts can be changed while the rest stays byte for byte."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

JSON_TOKEN_START = re.compile(r"[^\s,:]")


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

    def add_child(self, child: "Node", index: int | None = None) -> "Node":
        child.parent = self
        self.children.insert(len(self.children) if index is None else index, child)
        return child

    def remove(self) -> None:
        assert self.parent is not None
        self.parent.children.remove(self)

    def move_after(self, other: "Node") -> None:
        assert other.parent is not None
        self.remove()
        other.parent.add_child(self, other.parent.children.index(other) + 1)

    def text(self, separator: str) -> str:
        inner = separator.join(child.text(separator) for child in self.children)
        return f"{self.lead}{self.head}{inner}{self.tail}"


def json_tree(text: str) -> Node:
    """Of a valid JSON object."""
    start, end = text.index("{"), text.rindex("}") + 1
    root = expand_json(Node("", text[:start], text[start:end]))
    root.tail += text[end:]
    return root


def expand_json(node: Node) -> Node:
    """Split an object or an array into its members. Those that nobody asks for stay as text."""
    if node.tail or node.head[:1] not in ("{", "["):
        return node
    text, decoder, done = node.head, json.JSONDecoder(), 1

    def skip_gap(place: int) -> int:
        return next(JSON_TOKEN_START.finditer(text, place)).start()

    while (start := skip_gap(done)) < len(text) - 1:
        key = ""
        if text[0] == "{":
            key, end = decoder.raw_decode(text, start)
            start = skip_gap(end)
        end = decoder.raw_decode(text, start)[1]
        lead = text[done:start].replace(",", "", 1) if node.children else text[done:start]
        node.add_child(Node(key, lead, text[start:end]))
        done = end
    node.head, node.tail = text[0], text[done:]
    return node


def updated_json(content: bytes, new: dict[str, Any]) -> bytes:
    """A JSON object with its values changed to these, in UTF-8 unless none has changed."""
    if (old := json.loads(content)) == new:
        return content
    root = json_tree(content.decode(json.detect_encoding(content), "surrogatepass"))
    _update(root, old, new)
    return root.text(",").encode(errors="surrogatepass")


def _update(node: Node, old: Any, new: Any) -> None:
    if old == new:
        return
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        node.head = json.dumps(new)
        return
    children = expand_json(node).children
    lead = children[-1].lead
    if isinstance(old, dict):
        members, indent = {child.name: child for child in children}, lead.partition('"')[0]
        for key in (key for key in old if key in new):
            _update(members[key], old[key], new[key])
        node.children = [child for child in children if child.name in new]
        for key in (key for key in new if key not in old):
            node.add_child(Node(key, f"{indent}{json.dumps(key)}: ", json.dumps(new[key])))
    elif len(old) == len(new):
        for child, before, after in zip(children, old, new, strict=True):
            _update(child, before, after)
    else:
        # An item that has an id is found by that, even if it has changed.
        known = {_identity(item): (child, item) for child, item in zip(children, old, strict=True)}
        node.children = []
        for item in new:
            if found := known.pop(_identity(item), None):
                _update(node.add_child(found[0]), found[1], item)
            else:
                node.add_child(Node("", lead, json.dumps(item)))


def _identity(item: Any) -> str:
    ids = [item[key] for key in ("iid", "uid") if key in item] if isinstance(item, dict) else []
    return json.dumps(ids or item)
