"""Reading and writing XML."""

import io
import re
from collections.abc import Container, Iterator
from typing import IO, cast
from xml.dom.minidom import Element as Node
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from defusedxml import ElementTree as safe_tree
from defusedxml import minidom as safe_dom

from tilewright.io.damage import DamageError

UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\n": "&#10;",
        "\r": "&#13;",
        "\t": "&#9;",
    }
)
PLAIN_ASCII = bytes(code for code in range(0x20, 0x7F) if code not in ESCAPES)


def _root_tag(stream: IO[bytes]) -> str:
    """Entities are declared before the root, so past this guard the fast parser is safe."""
    try:
        _, root = next(safe_tree.iterparse(stream, events=("start",)))
    except (ValueError, LookupError) as error:  # an entity, or an encoding that expat lacks
        raise DamageError(str(error)) from None
    stream.seek(0)
    return str(root.tag)


def read_tree(stream: IO[bytes]) -> Element:
    _root_tag(stream)
    return ElementTree.parse(stream).getroot()


def read_elements(stream: IO[bytes]) -> tuple[str, Iterator[Element]]:
    """The root's namespace, in braces, and each element as it is completed."""
    namespace = _root_tag(stream).rpartition("}")[0]
    return namespace and namespace + "}", (element for _, element in ElementTree.iterparse(stream))


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def replace_unwritable(text: str) -> str:
    """With U+FFFD in place of each character that XML cannot hold."""
    return UNWRITABLE.sub("\ufffd", text)


def escape_xml(text: str) -> str:
    """Text that is safe in an element or between double quotes."""
    # A shortcut for base64, which can be megabytes long.
    if text.isascii() and not text.encode().translate(None, PLAIN_ASCII):
        return text
    return replace_unwritable(text).translate(ESCAPES)


class XmlDom:
    """A DOM to add to. Unlike ElementTree it keeps prefixes, which Excel's Ignorable refers to."""

    def __init__(self, content: bytes) -> None:
        _root_tag(io.BytesIO(content))
        self._document = safe_dom.parse(io.BytesIO(content))
        self.root = cast(Node, self._document.documentElement)
        self.namespace = self.root.namespaceURI or ""

    @staticmethod
    def children(parent: Node) -> list[Node]:
        return [node for node in parent.childNodes if isinstance(node, Node)]

    def parse_element(self, item: str) -> Node:
        node = cast(Node, safe_dom.parseString(item).documentElement)
        if self.root.prefix:  # then a name without one would be in no namespace
            node.setAttribute("xmlns", self.namespace)
        adopted: Node = self._document.importNode(node, True)
        return adopted

    def append(self, parent: Node, item: str) -> None:
        parent.appendChild(self.parse_element(item))

    def remove(self, parent: Node, attribute: str, value: str) -> None:
        """Take out the children that have this value."""
        for node in self.children(parent):
            if node.getAttribute(attribute) == value:
                parent.removeChild(node)

    def copy_as(self, node: Node, name: str) -> Node:
        """A copy under another name."""
        copy = cast(Node, node.cloneNode(True))
        self._document.renameNode(
            copy, self.namespace, f"{node.prefix}:{name}" if node.prefix else name
        )
        return copy

    def child(self, name: str, before: Container[str] = ()) -> Node:
        """A child of the root. If there is none, it is put in ahead of any of `before`."""
        children = self.children(self.root)
        found = next((node for node in children if node.localName == name), None)
        if found is None:
            found = self.parse_element(f"<{name}/>")
            later = next((node for node in children if node.localName in before), None)
            self.root.insertBefore(found, later)
        return found

    def __bytes__(self) -> bytes:
        return bytes(self._document.toxml("UTF-8", standalone=True))
